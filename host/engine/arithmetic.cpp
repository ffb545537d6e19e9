#include "host/engine/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace covey {

Arithmetic fast_arithmetic(const Engine& engine, const SoftRule& rule, std::int64_t k) {
  const Magnitudes& values = engine.magnitudes();
  const Magnitudes weights = engine.data().weight_sizes().value_or(Magnitudes{1, 1});
  // Scaled to below 2^20, the least difference of such values still has a normal square.
  const bool tame_values = values.largest > 0x1p-100 && values.largest <= 0x1p60 * values.smallest;
  const bool tame_weights = weights.largest <= 0x1p30 * weights.smallest;
  // Memberships near 1 / k must survive their powers, and penalties grow with m.
  const double exponent = std::max({rule.m, rule.m_center, rule.m_objective});
  const bool tame_rule =
      rule.kind != SoftKind::fuzzy || (exponent <= 3 && exponent * std::log2(k) <= 40);
  if (engine.rows().dtype != DType::float32 || !tame_values || !tame_weights || !tame_rule) {
    return {};
  }
  return {.dtype = DType::float32,
          .value_scale = power_of_two(19 - std::ilogb(values.largest)),
          .weight_scale = power_of_two(-1 - std::ilogb(weights.largest))};
}

}  // namespace covey
