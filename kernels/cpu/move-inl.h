// Keeping the cluster sums: only rows that changed cluster are subtracted and added.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Adds weighted rows to records of SumDeltas.
class RowAdder {
 public:
  RowAdder(const ClusterSums& layout, const SumDeltas& deltas, int worker)
      : layout_(layout), deltas_(deltas), worker_(worker) {
    for (int limb = 0; limb < layout.value_grid.limbs; ++limb) {
      const int unit_exponent = layout.value_grid.unit_exponent + limb * digit_bits;
      shifters_[limb] = 1.5 * power_of_two(unit_exponent + 52);
    }
  }

  /// `Sign` is 1 or -1.
  template <int Sign, class T>
  HWY_INLINE void add(const T* row, double weight, std::int64_t cluster) const {
    const SumDeltas::Record record = deltas_.record(worker_, cluster);
    layout_.split_weight(weight, [&](std::int64_t word, std::int64_t digit) {
      record.head()[word] += Sign * digit;
    });
    std::int64_t* limbs = record.values(deltas_);
    const DoubleVec factor = hn::Set(Doubles{}, Sign * weight);
    const std::int64_t d = layout_.d;
    for (std::int64_t f = 0; f < d; f += double_lanes) {
      DoubleVec values = load_doubles(row + f);
      if (d - f < double_lanes) values = hn::IfThenElseZero(hn::FirstN(Doubles{}, d - f), values);
      const DoubleVec product = hn::Mul(factor, values);
      add_digits(product, limbs + f);
      if (weight != 1) add_digits(product_error(factor, values, product), limbs + f);
    }
  }

 private:
  HWY_INLINE static DoubleVec product_error(DoubleVec a, DoubleVec b, DoubleVec product) {
#if HWY_NATIVE_FMA
    return hn::MulSub(a, b, product);
#else
    double lanes[double_lanes];
    hn::StoreU(b, Doubles{}, lanes);
    const double factor = hn::GetLane(a);
    for (double& lane : lanes) lane = std::fma(factor, lane, -(factor * lane));
    static_cast<void>(product);
    return hn::LoadU(Doubles{}, lanes);
#endif
  }

  /// Adding a limb's shifter rounds to that limb's unit, and leaves the digit in the low bits.
  HWY_INLINE void add_digits(DoubleVec rest, std::int64_t* limbs) const {
    for (int limb = layout_.value_grid.limbs - 1; limb >= 0; --limb) {
      const DoubleVec shifter = hn::Set(Doubles{}, shifters_[limb]);
      const DoubleVec shifted = hn::Add(rest, shifter);
      const auto digits = hn::Sub(hn::BitCast(Longs{}, shifted), hn::BitCast(Longs{}, shifter));
      std::int64_t* at = limbs + limb * deltas_.padded_d();
      hn::Store(hn::Add(hn::Load(Longs{}, at), digits), Longs{}, at);
      rest = hn::Sub(rest, hn::Sub(shifted, shifter));
    }
  }

  ClusterSums layout_;
  const SumDeltas& deltas_;
  int worker_;
  double shifters_[ExactSum::limbs];
};

template <class T>
HWY_FLATTEN void move_rows(const Task& task, const Assign& call, std::int64_t set,
                           const SumDeltas& deltas, AssignTally& tally) {
  const std::int64_t count = task.end - task.begin;
  const std::int32_t* const fresh = task.scratch.labels.data();
  std::int32_t* const labels = call.labels + set * task.rows.n + task.begin;
  std::int32_t* const changed = task.scratch.listed.data();
  std::int64_t changes = 0;
  std::int64_t next = 0;
  for (; next + int_lanes <= count; next += int_lanes) {
    const auto differs = hn::Ne(hn::Load(Ints{}, fresh + next), hn::LoadU(Ints{}, labels + next));
    const IntVec offsets = hn::Iota(Ints{}, static_cast<std::int32_t>(next));
    changes += list_lanes(offsets, differs, changed + changes);
  }
  for (; next < count; ++next) list_bits(fresh[next] != labels[next], next, changed, changes);
  if (changes == 0) return;

  const auto [sets, k, d] = call.centers.shape;
  const double* const centers = call.centers.at(set, 0);
  const ExactDistance distance{d};
  const RowAdder adder{call.sums, deltas, task.worker};
  visit_listed<T>(task, changed, changes, [&](std::int64_t offset, const T* row) HWY_ATTR {
    const std::int32_t to = fresh[offset];
    const std::int32_t from = std::exchange(labels[offset], to);
    const double weight = task.rows.weight(task.begin + offset);
    if (weight == 0) return;
    ++tally.moved;
    adder.add<1>(row, weight, set * k + to);
    if (from == no_label) return;
    adder.add<-1>(row, weight, set * k + from);
    tally.gain.add(weight * (distance(row, centers + from * d) - distance(row, centers + to * d)));
  });
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
