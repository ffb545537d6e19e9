#include "kernels/sum_layout.hpp"

#include <algorithm>
#include <cmath>

namespace covey {
namespace {

/// Numbers that are multiples of 2^low and below 2^high.
struct BitRange {
  int low = 0;
  int high = 0;
};

BitRange bit_range(const Magnitudes& magnitudes, DType dtype) {
  if (magnitudes.largest == 0) return {};
  const int precision = dtype == DType::float32 ? 24 : 53;
  return {.low = std::ilogb(magnitudes.smallest) + 1 - precision,
          .high = std::ilogb(magnitudes.largest) + 1};
}

Grid grid_for(BitRange range) {
  const int low = std::max(range.low, least_exponent);
  const int limbs = static_cast<int>(ceil_div(std::max(range.high - low, 1), digit_bits));
  return {.unit_exponent = std::max(range.high - limbs * digit_bits, least_exponent),
          .limbs = limbs};
}

}  // namespace

ClusterSums sum_layout(DType dtype, std::int64_t d, const Magnitudes& values,
                       const std::optional<Magnitudes>& weights) {
  const BitRange value_bits = bit_range(values, dtype);
  if (!weights) return {.d = d, .value_grid = grid_for(value_bits)};
  const BitRange weight_bits = bit_range(*weights, DType::float64);
  // One bit more, since a product can round up to the next power of two.
  return {.d = d,
          .value_grid = grid_for({.low = value_bits.low + weight_bits.low,
                                  .high = value_bits.high + weight_bits.high + 1}),
          .weight_grid = grid_for(weight_bits)};
}

}  // namespace covey
