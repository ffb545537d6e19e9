// Keeping the cluster sums: only rows that changed cluster are subtracted and added.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Adds weighted rows to records of SumDeltas. `Limbs` is their number if the rows have no weights
/// and it is known, and otherwise 0.
template <int Limbs>
class RowAdder {
 public:
  RowAdder(const ClusterSums& layout, const SumDeltas& deltas, int worker)
      : layout_(layout),
        records_(deltas.records(worker)),
        last_((layout.d - 1) / double_lanes * double_lanes),
        tail_(hn::FirstN(Doubles{}, layout.d - last_)) {
    for (int limb = 0; limb < limbs(); ++limb) {
      const int unit_exponent = layout.value_grid.unit_exponent + limb * digit_bits;
      shifters_[limb] = 1.5 * power_of_two(unit_exponent + 52);
    }
  }

  /// `Sign` is 1 or -1.
  template <int Sign, class T>
  HWY_INLINE void add(const T* row, double weight, std::int64_t cluster) const {
    const SumDeltas::Record record{records_, cluster};
    std::int64_t* sums = record.values();
    if constexpr (Limbs > 0) {
      record.head()[ClusterSums::count_word] += Sign;
    } else {
      layout_.split_weight(weight, [&](std::int64_t word, std::int64_t digit) {
        record.head()[word] += Sign * digit;
      });
    }
    const auto add_values = [&](DoubleVec values, std::int64_t f) HWY_ATTR {
      if constexpr (Limbs > 0) {
        add_digits<Sign>(values, sums + f);
      } else {
        const DoubleVec factor = hn::Set(Doubles{}, weight);
        const DoubleVec product = hn::Mul(factor, values);
        add_digits<Sign>(product, sums + f);
        if (weight != 1) add_digits<Sign>(product_error(factor, values, product), sums + f);
      }
    };
    for (std::int64_t f = 0; f < last_; f += double_lanes) add_values(load_doubles(row + f), f);
    add_values(hn::IfThenElseZero(tail_, load_doubles(row + last_)), last_);
  }

 private:
  HWY_INLINE int limbs() const { return Limbs > 0 ? Limbs : layout_.value_grid.limbs; }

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

  template <int Sign>
  HWY_INLINE void add_digits(DoubleVec rest, std::int64_t* sums) const {
    for (int limb = limbs() - 1; limb >= 0; --limb) {
      const auto digits = take_digits(rest, hn::Set(Doubles{}, shifters_[limb]));
      std::int64_t* at = sums + limb * records_.padded_d;
      const auto before = hn::Load(Longs{}, at);
      hn::Store(Sign > 0 ? hn::Add(before, digits) : hn::Sub(before, digits), Longs{}, at);
    }
  }

  ClusterSums layout_;
  SumDeltas::Records records_;
  std::int64_t last_;
  hn::Mask<Doubles> tail_;
  double shifters_[Limbs > 0 ? Limbs : ExactSum::limbs];
};

/// Moves the rows that `scratch.listed` names.
template <class T, int Limbs>
HWY_NOINLINE HWY_FLATTEN void move_listed(const Task& task, const Assign& call, std::int64_t set,
                                          const std::int32_t* fresh, std::int64_t changes,
                                          const SumDeltas& deltas, AssignTally& tally) {
  const std::int64_t d = call.centers.shape.d;
  const std::int64_t first_cluster = set * call.centers.shape.k;
  std::int32_t* const labels = call.labels + set * task.rows.n + task.begin;
  const double* const centers = call.centers.at(set, 0);
  const ExactDistance distance{d};
  const RowAdder<Limbs> adder{call.sums, deltas, task.worker};
  double* const gains = task.scratch.distances.data();
  std::int64_t gained = 0;
  std::int64_t moved = 0;
  const auto move = [&](std::int64_t offset, const T* row) HWY_ATTR {
    const std::int32_t to = fresh[offset];
    const std::int32_t from = std::exchange(labels[offset], to);
    const double weight = Limbs > 0 ? 1 : task.rows.weight(task.begin + offset);
    if (weight == 0) return;
    ++moved;
    adder.template add<1>(row, weight, first_cluster + to);
    if (from == no_label) return;
    adder.template add<-1>(row, weight, first_cluster + from);
    gains[gained++] =
        weight * (distance(row, centers + from * d) - distance(row, centers + to * d));
  };
  visit_listed<T>(task, task.scratch.listed.data(), changes, move);
  tally.moved += moved;
  add_exactly(gains, gained, tally.gain);
}

template <class T>
void move_rows(const Task& task, const Assign& call, std::int64_t set, const std::int32_t* fresh,
               const SumDeltas& deltas, AssignTally& tally) {
  const std::int64_t count = task.end - task.begin;
  const std::int32_t* const labels = call.labels + set * task.rows.n + task.begin;
  const RowMarks changed{count, [&](std::int64_t at) HWY_ATTR {
                           return hn::Ne(hn::Load(Ints{}, fresh + at),
                                         hn::LoadU(Ints{}, labels + at));
                         }};
  const std::int64_t changes = changed.list(task.scratch.listed.data());
  if (changes == 0) return;

  // Small integers need one limb, most other float32 data two, and most float64 data three.
  constexpr std::array movers{move_listed<T, 0>, move_listed<T, 1>, move_listed<T, 2>,
                              move_listed<T, 3>};
  const int limbs = call.sums.value_grid.limbs;
  const bool usual = task.rows.weights == nullptr && limbs < std::ssize(movers);
  movers[usual ? limbs : 0](task, call, set, fresh, changes, deltas, tally);
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
