// Cutting vectors of doubles into the digits of exact sums.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Adding the shifter, 1.5 x 2^52 units, rounds to whole units and leaves their number in the low
/// bits. Returns that number, and takes it off `rest`.
HWY_INLINE hn::Vec<Longs> take_digits(DoubleVec& rest, DoubleVec shifter) {
  const DoubleVec shifted = hn::Add(rest, shifter);
  rest = hn::Sub(rest, hn::Sub(shifted, shifter));
  return hn::Sub(hn::BitCast(Longs{}, shifted), hn::BitCast(Longs{}, shifter));
}

/// Adds the values, which are below 2^990, a limb at a time from the top. It uses them up, and
/// writes to the end of their last vector.
HWY_NOINLINE void add_exactly(double* values, std::int64_t count, ExactSum& sum) {
  std::fill(values + count, values + round_up(count, double_lanes), 0);
  DoubleVec peaks = hn::Zero(Doubles{});
  for (std::int64_t i = 0; i < count; i += double_lanes) {
    peaks = hn::Max(peaks, hn::Abs(load_doubles(values + i)));
  }
  for (double peak = 0; (peak = hn::GetLane(hn::MaxOfLanes(Doubles{}, peaks))) > 0;) {
    const int limb = (std::ilogb(peak) - least_exponent) / digit_bits;
    const DoubleVec shifter =
        hn::Set(Doubles{}, 1.5 * power_of_two(least_exponent + limb * digit_bits + 52));
    auto digits = hn::Zero(Longs{});
    peaks = hn::Zero(Doubles{});
    for (std::int64_t i = 0; i < count; i += double_lanes) {
      DoubleVec rest = load_doubles(values + i);
      digits = hn::Add(digits, take_digits(rest, shifter));
      hn::StoreU(rest, Doubles{}, values + i);
      peaks = hn::Max(peaks, hn::Abs(rest));
    }
    sum.limb[limb] += hn::GetLane(hn::SumOfLanes(Longs{}, digits));
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
