// Sums that do not depend on order. A number is cut into 32-bit digits on a fixed grid, and each
// digit is added to a 64-bit limb of its own, so nothing is rounded and carries can wait until the
// sum is read. Any way of cutting that keeps the total reads back to the same bits.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/portable.hpp"

namespace covey {

inline constexpr int digit_bits = 32;
inline constexpr int least_exponent = -1074;

/// hi + lo, with about 106 bits.
struct DoubleDouble {
  double hi = 0;
  double lo = 0;

  COVEY_HD void add(double value) {
    const double sum = hi + value;
    const double kept = sum - hi;
    lo += (hi - (sum - kept)) + (value - kept);
    hi = sum;
  }

  COVEY_HD double rounded() const { return hi + lo; }
};

/// a / b, exact whenever the quotient is a double: equal rows have themselves as their mean.
COVEY_HD double divide(DoubleDouble a, DoubleDouble b) {
  const double first = a.hi / b.hi;
  const double remainder = (fma(-first, b.hi, a.hi) + a.lo) - first * b.lo;
  return first + remainder / b.hi;
}

/// 2^exponent, for an exponent from -1074 to 1023.
COVEY_HD double power_of_two(int exponent) {
  return same_bits<double>(exponent >= -1022 ? std::int64_t{exponent + 1023} << 52
                                             : std::int64_t{1} << (exponent - least_exponent));
}

/// Limb l counts units of 2^(unit_exponent + 32 l).
struct Grid {
  int unit_exponent = least_exponent;
  int limbs = 0;

  /// Calls add(limb, digit) for each of the at most three non-zero digits of `value`, which must
  /// be a multiple of the unit and within the top limb. Digits are below 2^32 in magnitude.
  /// With `ZerosToo` there are always three calls, which spares a CPU branches it cannot predict.
  template <bool ZerosToo = false, class Add>
  COVEY_HD void split(double value, Add add) const {
    const auto bits = same_bits<std::uint64_t>(value);
    if (bits << 1 == 0) return;
    const int biased = static_cast<int>(bits >> 52) & 0x7ff;
    std::uint64_t mantissa = bits & ((std::uint64_t{1} << 52) - 1);
    if (biased != 0) mantissa |= std::uint64_t{1} << 52;
    int position = (biased != 0 ? biased - 1 : 0) + least_exponent - unit_exponent;
    if (position < 0) {
      mantissa >>= -position;
      position = 0;
    }
    const int limb = position / digit_bits;
    const int shift = position % digit_bits;
    const std::int64_t sign = bits >> 63 != 0 ? -1 : 1;
    const std::uint64_t upper = mantissa >> (digit_bits - shift);
    const auto low = static_cast<std::uint32_t>(mantissa << shift);
    const auto middle = static_cast<std::uint32_t>(upper);
    const auto high = static_cast<std::uint32_t>(upper >> digit_bits);
    if (ZerosToo || low != 0) add(limb, sign * low);
    if (ZerosToo || middle != 0) add(limb + 1, sign * middle);
    if (ZerosToo || high != 0) add(limb + 2, sign * high);
  }

  /// The same for weight x value, the product's rounding error included.
  template <class Add>
  COVEY_HD void split_product(double weight, double value, Add add) const {
    const double product = weight * value;
    split(product, add);
    if (fabs(weight) != 1) split(fma(weight, value, -product), add);
  }

  /// The totals of `Count` sums that stand side by side, each with limbs `stride` apart.
  template <int Count>
  COVEY_HD void read(const std::int64_t* limb, std::int64_t stride, double (&hi)[Count],
                     double (&lo)[Count]) const {
    std::int64_t carries[Count] = {};
    for (int i = 0; i < Count; ++i) hi[i] = lo[i] = 0;
    std::int64_t any_carry = 0;
    for (int l = 0; l < limbs || any_carry != 0; ++l) {
      if (l < limbs) {
        for (int i = 0; i < Count; ++i) carries[i] += limb[l * stride + i];
      }
      any_carry = 0;
      if (Count == 1 && carries[0] == 0) continue;
      const double unit = power_of_two(unit_exponent + l * digit_bits);
      for (int i = 0; i < Count; ++i) {
        // Signed digits are unique to the total, and cannot cancel each other.
        const std::int64_t carry = (carries[i] + (std::int64_t{1} << 31)) >> digit_bits;
        DoubleDouble total{hi[i], lo[i]};
        total.add(static_cast<double>(carries[i] - carry * (std::int64_t{1} << digit_bits)) * unit);
        hi[i] = total.hi;
        lo[i] = total.lo;
        any_carry |= carries[i] = carry;
      }
    }
  }

  COVEY_HD DoubleDouble read(const std::int64_t* limb, std::int64_t stride = 1) const {
    double hi[1];
    double lo[1];
    read(limb, stride, hi, lo);
    return {hi[0], lo[0]};
  }
};

/// The exact sum of any finite doubles. All-zero bytes are a sum of zero.
struct ExactSum {
  static constexpr int limbs = 66;
  std::int64_t limb[limbs];

  COVEY_HD static Grid grid() { return {.unit_exponent = least_exponent, .limbs = limbs}; }

  COVEY_HD void add(double value) {
    grid().split<true>(value, [&](int l, std::int64_t digit) { limb[l] += digit; });
  }

  COVEY_HD void add_atomically(double value) {
    grid().split(value, [&](int l, std::int64_t digit) { atomic_add(&limb[l], digit); });
  }

  COVEY_HD void add(const ExactSum& other) {
    for (int l = 0; l < limbs; ++l) limb[l] += other.limb[l];
  }

  COVEY_HD DoubleDouble total() const { return grid().read(limb); }
  COVEY_HD double value() const { return total().rounded(); }
};

}  // namespace covey
