#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/exact_sum.hpp"

namespace covey {

/// Turns non-negative costs into integers, so that a weighted draw does not depend on the order in
/// which they are added. Only a cost of zero has no mass, and `max_rows` masses fit in 63 bits.
struct MassScale {
  double factor;

  /// `peak` is the largest cost.
  COVEY_HD explicit MassScale(double peak) {
    const int biased = static_cast<int>(same_bits<std::uint64_t>(peak) >> 52);
    const int exponent = 32 - (biased - 1022);
    factor = power_of_two(exponent < 1023 ? exponent : 1023);
  }

  /// A whole number from 0 to 2^32.
  COVEY_HD std::int64_t mass(double cost) const {
    return static_cast<std::int64_t>(ceil(cost * factor));
  }
};

}  // namespace covey
