// SoftAssign. A block of rows is laid across lanes once and stays in cache while every set meets
// it. Distances are direct, so no offset costs any digits; sums run in T for one block at most.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

template <class T>
class SoftBlock {
 public:
  SoftBlock(const Task& task, const SoftJob& job)
      : job_(job),
        rule_(job.call.rule),
        rows_(task.rows),
        reader_(task),
        k_(job.call.centers.shape.k),
        d_(task.rows.d),
        line_(soft_line_length(job.block_rows)),
        values_(static_cast<T*>(job.block)),
        costs_(values_ + round_up(d_, 4) * line_),
        pulls_(costs_ + round_up(k_, 4) * line_),
        weights_(pulls_ + round_up(k_, 4) * line_),
        least_(weights_ + line_),
        by_row_(least_ + line_),
        by_row_too_(by_row_ + line_),
        value_unit_(1 / job.call.arithmetic.value_scale),
        weight_unit_(1 / job.call.arithmetic.weight_scale) {
    if (rule_.kind != SoftKind::fuzzy || job.sums.words == nullptr) return;
    std::fill(values_ + d_ * line_, costs_, 0);
    std::fill(pulls_ + k_ * line_, weights_, 0);
  }

  HWY_NOINLINE void load(std::int64_t first, std::int64_t count) {
    first_ = first;
    count_ = count;
    padded_ = round_up(count, lanes);
    const Vec scale = all(job_.call.arithmetic.value_scale);
    const std::int64_t whole = count / lanes * lanes;
    for (std::int64_t at = 0; at < whole; at += lanes) {
      visit_columns(Tag{}, reader_.read(first + at, lanes), d_, d_,
                    [&, out = values_ + at, line = line_](std::int64_t f, Vec column)
                        HWY_ATTR { put(hn::Mul(column, scale), out + f * line); });
    }
    // The padding repeats the last row, with no weight.
    for (std::int64_t at = whole; at < padded_; ++at) {
      const T* row = reader_.read(first + std::min(at, count - 1));
      for (std::int64_t f = 0; f < d_; ++f) values_[f * line_ + at] = row[f] * hn::GetLane(scale);
    }
    const double weight_scale = job_.call.arithmetic.weight_scale;
    if (rows_.weights == nullptr) std::fill_n(weights_, count, static_cast<T>(weight_scale));
    for (std::int64_t at = 0; rows_.weights != nullptr && at < count; ++at) {
      weights_[at] = static_cast<T>(rows_.weights[first + at] * weight_scale);
    }
    std::fill(weights_ + count, weights_ + padded_, 0);
    next_rows_ = static_cast<const char*>(rows_.address(first + count, 0));
    const bool has_next = rows_.is_row_major() && first + count + padded_ <= rows_.n;
    next_row_bytes_ = has_next ? d_ * size_of(rows_.storage()) : 0;
  }

  void meet(std::int64_t set) {
    if (rule_.kind == SoftKind::fuzzy) {
      find_costs<Keep::all>(set);
      share_among_centers(set);
    } else if (job_.sums.words != nullptr) {
      find_costs<Keep::nearest>(set);
      give_to_nearest(set);
    } else {
      find_costs<Keep::least>(set);
      add_least_costs(set);
    }
    next_row_bytes_ = 0;
  }

 private:
  using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
  using Vec = hn::Vec<Tag>;
  using Index = hwy::MakeSigned<T>;
  static constexpr std::int64_t lanes = hn::MaxLanes(Tag{});
  /// Vectors of rows, and centres, whose distances fill the registers.
  static constexpr int wide = int_lanes == 16 ? 4 : 2;
  static constexpr int panel = 4;

  enum class Keep : std::uint8_t { least, nearest, all };

  HWY_INLINE static Vec all(double value) { return hn::Set(Tag{}, static_cast<T>(value)); }
  HWY_INLINE static Vec get(const T* from) { return hn::Load(Tag{}, from); }
  HWY_INLINE static void put(Vec value, T* to) { hn::Store(value, Tag{}, to); }
  HWY_INLINE static double total(Vec sums) { return fold_halves(Tag{}, sums); }

  /// For a base of at most 1, or a negative exponent. It gives 0 in place of a result so small that
  /// its products would be subnormal, and slow.
  HWY_INLINE static Vec power(Vec base, Vec exponent) {
    const Vec log = hn::Mul(exponent, hn::Log(Tag{}, base));
    const Vec floor = all(sizeof(T) == 4 ? -60 : -690);
    return hn::IfThenElseZero(hn::And(hn::Gt(base, all(0)), hn::Gt(log, floor)),
                              hn::Exp(Tag{}, hn::Max(log, floor)));
  }

  HWY_INLINE static Vec ratio(Vec least, Vec cost) {
    return hn::IfThenElse(hn::Eq(cost, least), all(1), hn::Div(least, cost));
  }

  template <Keep Kept, int Centers, int Vectors>
  HWY_INLINE void meet_panel(std::int64_t set, std::int64_t first, std::int64_t at,
                             Vec (&least)[Vectors], Vec (&nearest)[Vectors]) const {
    const T* centers = static_cast<const T*>(job_.centers) + (set * k_ + first) * d_;
    Vec sums[Centers][Vectors];
    for (int c = 0; c < Centers; ++c) {
      for (int v = 0; v < Vectors; ++v) sums[c][v] = all(0);
    }
    const T* values = values_ + at;
    std::int64_t f = 0;
    do {
      Vec rows[Vectors];
      for (int v = 0; v < Vectors; ++v) rows[v] = get(values + v * lanes);
      for (int c = 0; c < Centers; ++c) {
        const Vec center = hn::Set(Tag{}, centers[c * d_ + f]);
        for (int v = 0; v < Vectors; ++v) {
          const Vec step = hn::Sub(rows[v], center);
          sums[c][v] = hn::MulAdd(step, step, sums[c][v]);
        }
      }
      values += line_;
    } while (++f < d_);

    const double* penalties = job_.call.penalties;
    for (int c = 0; c < Centers; ++c) {
      for (int v = 0; v < Vectors; ++v) {
        Vec cost = sums[c][v];
        if constexpr (Kept == Keep::all) {
          if (penalties != nullptr) cost = hn::Mul(cost, all(penalties[set * k_ + first + c]));
          put(cost, costs_ + (first + c) * line_ + at + v * lanes);
        } else if constexpr (Kept == Keep::nearest) {
          const Vec index = hn::Set(Tag{}, same_bits<T>(static_cast<Index>(first + c)));
          nearest[v] = hn::IfThenElse(hn::Lt(cost, least[v]), index, nearest[v]);
        }
        least[v] = hn::Min(least[v], cost);
      }
    }
  }

  template <Keep Kept, int Vectors>
  HWY_INLINE void meet_centers(std::int64_t set, std::int64_t at) const {
    Vec least[Vectors];
    Vec nearest[Vectors];
    for (int v = 0; v < Vectors; ++v) {
      least[v] = hn::Inf(Tag{});
      nearest[v] = all(0);
    }
    std::int64_t c = 0;
    // This much of the next block is fetched meanwhile, a quarter with each panel.
    std::int64_t fetched = next_row_bytes_ * at;
    const std::int64_t to_fetch = next_row_bytes_ * (at + Vectors * lanes);
    const std::int64_t share = (to_fetch - fetched) / 4;
    const auto fetch = [&](std::int64_t end) {
      for (; fetched < end; fetched += 64) hwy::Prefetch(next_rows_ + fetched);
    };
    for (; c + panel <= k_; c += panel) {
      fetch(std::min(fetched + share, to_fetch));
      meet_panel<Kept, panel>(set, c, at, least, nearest);
    }
    fetch(to_fetch);
    if (k_ - c >= 2) meet_panel<Kept, 2>(set, c, at, least, nearest);
    if (k_ % 2 == 1) meet_panel<Kept, 1>(set, k_ - 1, at, least, nearest);
    for (int v = 0; v < Vectors; ++v) {
      put(least[v], least_ + at + v * lanes);
      if constexpr (Kept == Keep::nearest) put(nearest[v], by_row_ + at + v * lanes);
    }
  }

  /// Fills `least_`, and `costs_` with all distances or `by_row_` with the bits of the labels.
  template <Keep Kept>
  HWY_NOINLINE void find_costs(std::int64_t set) const {
    const SoftBlock self = *this;  // a copy, which stores cannot alias
    std::int64_t at = 0;
    for (; at + wide * lanes <= padded_; at += wide * lanes) self.meet_centers<Kept, wide>(set, at);
    for (; at < padded_; at += lanes) self.meet_centers<Kept, 1>(set, at);
  }

  double cost_unit() const {
    return rule_.kind == SoftKind::distance ? value_unit_ : value_unit_ * value_unit_;
  }

  /// Leaves each row's own cost in `least_`.
  HWY_INLINE void add_least_costs(std::int64_t set) const {
    Vec sum = all(0);
    for (std::int64_t at = 0; at < padded_; at += lanes) {
      if (rule_.kind == SoftKind::distance) put(hn::Sqrt(get(least_ + at)), least_ + at);
      sum = hn::MulAdd(get(least_ + at), get(weights_ + at), sum);
    }
    job_.costs[set] += total(sum) * cost_unit() * weight_unit_;
  }

  HWY_NOINLINE void give_to_nearest(std::int64_t set) const {
    add_least_costs(set);
    const SoftSums sums = job_.sums;
    const double unit = cost_unit();
    const std::int64_t d = d_;
    const std::int64_t whole = (d - 1) / double_lanes * double_lanes;
    const auto tail = hn::FirstN(Doubles{}, d - whole);
    for (std::int64_t at = 0; at < count_; ++at) {
      const double weight = rows_.weight(first_ + at);
      const double cost = least_[at] * unit;
      double* record = sums.record(set * k_ + same_bits<Index>(by_row_[at]));
      record[SoftSums::share] += weight;
      record[SoftSums::cost] += weight * cost;
      if (rule_.kind == SoftKind::distance && cost == 0) {
        record[SoftSums::resting] += weight;
        continue;
      }
      const double pull = rule_.kind == SoftKind::distance ? weight / cost : weight;
      record[SoftSums::pull] += pull;
      const DoubleVec factor = hn::Set(Doubles{}, pull);
      const T* row = reader_.read(first_ + at);
      double* out = record + SoftSums::values;
      for (std::int64_t f = 0; f < whole; f += double_lanes) {
        hn::StoreU(hn::MulAdd(load_doubles(row + f), factor, load_doubles(out + f)), Doubles{},
                   out + f);
      }
      const DoubleVec last = hn::MaskedLoad(tail, Doubles{}, out + whole);
      hn::BlendedStore(hn::MulAdd(load_doubles(row + whole), factor, last), tail, Doubles{},
                       out + whole);
    }
  }

  /// With S a row's total closeness, fills `pulls_` with each closeness, `by_row_` with 1 / S and
  /// `by_row_too_` with S^(1 - m).
  HWY_NOINLINE void find_closeness() const {
    const SoftBlock self = *this;
    const bool quadratic = rule_.m == 2;
    const Vec exponent = all(1 / (rule_.m - 1));
    for (std::int64_t at = 0; at < self.padded_; at += lanes) {
      const Vec least = get(self.least_ + at);
      Vec sum = all(0);
      for (std::int64_t i = at; i < self.k_ * self.line_; i += self.line_) {
        Vec closeness = ratio(least, get(self.costs_ + i));
        if (!quadratic) closeness = power(closeness, exponent);
        put(closeness, self.pulls_ + i);
        sum = hn::Add(sum, closeness);
      }
      const Vec inverse = hn::Div(all(1), sum);
      put(inverse, self.by_row_ + at);
      put(quadratic ? inverse : power(inverse, all(self.rule_.m - 1)), self.by_row_too_ + at);
    }
  }

  struct Powers {
    Vec for_center;
    Vec for_objective;
  };

  /// Turns `pulls_` into weight x pull. raise(membership, cost, at) gives a membership's powers.
  template <class Raise>
  HWY_INLINE void add_heads(std::int64_t set, Raise raise) const {
    const SoftBlock self = *this;
    for (std::int64_t c = 0; c < k_; ++c) {
      Vec pulls = all(0);
      Vec shares = all(0);
      Vec costs = all(0);
      for (std::int64_t at = 0, i = c * self.line_; at < self.padded_; at += lanes, i += lanes) {
        const Vec weight = get(self.weights_ + at);
        const Vec cost = get(self.costs_ + i);
        const Vec membership = hn::Mul(get(self.pulls_ + i), get(self.by_row_ + at));
        const Powers powers = raise(membership, cost, at);
        const Vec pull = hn::Mul(weight, powers.for_center);
        put(pull, self.pulls_ + i);
        pulls = hn::Add(pulls, pull);
        shares = hn::MulAdd(weight, membership, shares);
        costs = hn::MulAdd(hn::Mul(weight, powers.for_objective), cost, costs);
      }
      const double cost = total(costs) * cost_unit() * weight_unit_;
      job_.costs[set] += cost;
      if (job_.sums.words == nullptr) continue;
      double* record = job_.sums.record(set * k_ + c);
      record[SoftSums::pull] += total(pulls) * weight_unit_;
      record[SoftSums::share] += total(shares) * weight_unit_;
      record[SoftSums::cost] += cost;
    }
  }

  HWY_NOINLINE void share_among_centers(std::int64_t set) const {
    find_closeness();
    const T* least = least_;
    const T* damping = by_row_too_;
    if (!rule_.has_one_exponent()) {
      add_heads(set, [rule = rule_](Vec membership, Vec, std::int64_t) HWY_ATTR {
        return Powers{power(membership, all(rule.m_center)),
                      power(membership, all(rule.m_objective))};
      });
    } else if (job_.sums.words == nullptr) {
      // A row's costs add up to least x S^(1 - m).
      for (std::int64_t at = 0; at < padded_; at += lanes) {
        put(hn::Mul(get(least + at), get(damping + at)), least_ + at);
      }
      add_least_costs(set);
    } else if (rule_.m == 2) {
      add_heads(set, [](Vec membership, Vec, std::int64_t) HWY_ATTR {
        return Powers{hn::Mul(membership, membership), hn::Mul(membership, membership)};
      });
    } else {
      // u^(m - 1) = least / cost x S^(1 - m), which spares a logarithm.
      add_heads(set, [=](Vec membership, Vec cost, std::int64_t at) HWY_ATTR {
        const Vec raised =
            hn::Mul(membership, hn::Mul(ratio(get(least + at), cost), get(damping + at)));
        return Powers{raised, raised};
      });
    }
    if (job_.sums.words != nullptr) add_pulled_values(set);
  }

  /// The product of `pulls_` and `values_`, a few centres by a few features at a time.
  HWY_NOINLINE void add_pulled_values(std::int64_t set) const {
    constexpr int side = block_lanes<Tag>;
    constexpr int squares = 4 / side;
    const std::int64_t line = line_;
    const std::int64_t padded = padded_;
    const double unit = value_unit_ * weight_unit_;
    for (std::int64_t first = 0; first < k_; first += wide) {
      for (std::int64_t feature = 0; feature < d_; feature += 4) {
        Vec sums[wide][4];
        for (auto& of_center : sums) {
          for (Vec& sum : of_center) sum = all(0);
        }
        const T* values = values_ + feature * line;
        const T* pulls = pulls_ + first * line;
        std::int64_t at = 0;
        do {
          Vec rows[4];
          for (int f = 0; f < 4; ++f) rows[f] = get(values + f * line + at);
          for (int c = 0; c < wide; ++c) {
            const Vec pull = get(pulls + c * line + at);
            for (int f = 0; f < 4; ++f) sums[c][f] = hn::MulAdd(pull, rows[f], sums[c][f]);
          }
        } while ((at += lanes) < padded);

        double totals[wide][4] = {};
        for (int c = 0; c < wide; ++c) {
          for (int part = 0; part < squares; ++part) {
            Vec square[side];
            for (int i = 0; i < side; ++i) square[i] = sums[c][part * side + i];
            add_lane_sums(Tag{}, square, totals[c] + part * side);
          }
        }
        for (std::int64_t c = 0; c < std::min<std::int64_t>(wide, k_ - first); ++c) {
          double* out = job_.sums.record(set * k_ + first + c) + SoftSums::values + feature;
          if (d_ - feature >= 4) {
            for (int f = 0; f < 4; ++f) out[f] += totals[c][f] * unit;
          } else {
            for (int f = 0; f < d_ - feature; ++f) out[f] += totals[c][f] * unit;
          }
        }
      }
    }
  }

  const SoftJob& job_;
  SoftRule rule_;
  const Rows& rows_;
  RowReader<T> reader_;
  std::int64_t k_;
  std::int64_t d_;
  /// The length of each line of the arrays below.
  std::int64_t line_;
  T* values_;  ///< [d]
  T* costs_;   ///< [k]
  T* pulls_;   ///< [k]
  T* weights_;
  T* least_;
  T* by_row_;
  T* by_row_too_;
  double value_unit_;
  double weight_unit_;
  std::int64_t first_ = 0;
  std::int64_t count_ = 0;
  std::int64_t padded_ = 0;
  /// The next block, and the bytes of each of its rows that are yet to be prefetched.
  const char* next_rows_ = nullptr;
  std::int64_t next_row_bytes_ = 0;
};

template <class T>
void soft_assign_in(const Task& task, const SoftJob& job) {
  SoftBlock<T> block{task, job};
  for (std::int64_t first = task.begin; first < task.end; first += job.block_rows) {
    block.load(first, std::min(job.block_rows, task.end - first));
    for (std::int64_t set = 0; set < job.call.centers.shape.sets; ++set) {
      if (job.call.idle == nullptr || job.call.idle[set] == 0) block.meet(set);
    }
  }
}

void soft_assign(const Task& task, const SoftJob& job) {
  if (job.call.arithmetic.dtype == DType::float32) {
    soft_assign_in<float>(task, job);
  } else {
    soft_assign_in<double>(task, job);
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
