#include "host/engine/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/steps/random.hpp"

namespace covey {
namespace {

/// About how far a typical row is from the middle of all, whatever the outliers. It is taken from
/// the median distance within pairs of rows that have weight.
double typical_radius(Engine& engine) {
  const Rows& rows = engine.data().rows();
  const Random random{0, Purpose::sample};
  const std::int64_t count = std::min<std::int64_t>(rows.n, 64);
  std::vector<std::int64_t> numbers;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t first = i * rows.n / count;
    const std::int64_t end = (i + 1) * rows.n / count;
    std::int64_t row = first + pick_below(random.bits(0, 1, i), end - first);
    while (row < end && rows.weight(row) == 0) ++row;
    if (row < end) numbers.push_back(row);
  }
  const FetchedRows some = engine.fetch(std::move(numbers));
  const std::int64_t pairs = some.size() / 2;
  if (pairs == 0) return 0;
  std::vector<double> gaps(pairs);
  for (std::int64_t i = 0; i < pairs; ++i)
    gaps[i] = squared_distance(some[i], some[i + pairs], rows.d);
  std::ranges::nth_element(gaps, gaps.begin() + pairs / 2);
  return std::sqrt(gaps[pairs / 2] / 2);
}

}  // namespace

Arithmetic fast_arithmetic(Engine& engine, const SoftRule& rule, std::int64_t k) {
  if (engine.rows().is_sparse()) return {};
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
  // Far from the origin, float32 sums would make the centres jitter and never settle.
  if (values.largest > 1024 * typical_radius(engine)) return {};
  return {.dtype = DType::float32,
          .value_scale = power_of_two(19 - std::ilogb(values.largest)),
          .weight_scale = power_of_two(-1 - std::ilogb(weights.largest))};
}

}  // namespace covey
