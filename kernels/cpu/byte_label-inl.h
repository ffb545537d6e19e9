// Exact labels from the int8 screen. A centre's score is a lower bound on |c|^2 / 2 - x.c. The
// centres whose scores are within an upper bound for any one of them are a row's candidates, and
// are measured exactly if there are several.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

template <class T, class Products>
class ByteLabeller {
 public:
  ByteLabeller(const Task& task, const ByteJob& job)
      : task_(task),
        job_(job),
        coded_(job.coded),
        reader_(task),
        distance_(task.rows.d),
        words_(ceil_div(task.rows.d, 4)),
        products_(words_, job.scratch.gathered.data()),
        line_(coded_.panels * panel_slots + max_lanes),
        index_mask_(static_cast<std::int32_t>(std::bit_ceil<std::uint64_t>(line_ / int_lanes)) - 1),
        margin_(rounding_margin(task.rows.d)),
        labels_(job.labels),
        upper_(job.bounds.upper != nullptr ? job.bounds.upper + task.begin : nullptr),
        lower_(job.bounds.lower != nullptr ? job.bounds.lower + task.begin : nullptr),
        needs_(task.scratch.limits.data()),
        queue_(task.scratch.listed.data()) {
    const auto [sets, k, d] = job.centers.shape;
    // In cycles, int16 takes k d / 128 more for a row, and a distance takes about 40 + d / 3.
    allowance_ = (task.end - task.begin) * (2 + k * d / (128 * (40 + d / 3)));
  }

  bool run() {
    const std::int64_t count = job_.bounds.drifts != nullptr ? queue_by_need() : queue_all();
    for (std::int64_t first = 0; first < count; first += job_.scratch.block_rows) {
      const std::int64_t next = first + job_.scratch.block_rows;
      for (std::int64_t i = next; i < std::min(next + job_.scratch.block_rows, count); ++i) {
        for (std::int64_t word = 0; word < std::min(words_, 64L); word += 16) {
          hwy::Prefetch(codes_of(queue_[i]) + word);
        }
        hwy::Prefetch(codes_of(queue_[i]) + words_);
      }
      label_block(queue_ + first, std::min(job_.scratch.block_rows, count - first));
      if (allowance_ < 0) return false;
    }
    measure_waiting();
    return true;
  }

 private:
  static constexpr float up = 1 + 0x1p-20F;
  static constexpr float down = 1 - 0x1p-20F;
  static constexpr float no_limit = 0x1p110F;
  static constexpr float farthest = 0x1p50F;
  static constexpr int group_rows = Products::group_rows;
  static constexpr int most_block_rows = 4 * group_rows;

  HWY_INLINE static FloatVec all(float value) { return hn::Set(Floats{}, value); }
  HWY_INLINE static FloatVec get(const float* from) { return hn::Load(Floats{}, from); }
  HWY_INLINE const double* center(std::int64_t c) const { return job_.centers.at(job_.set, c); }
  HWY_INLINE const FeatureQuad* codes_of(std::int64_t row) const {
    return job_.rows + row * coded_words(task_.rows.d);
  }
  HWY_INLINE float in_frame(double squared) const {
    return static_cast<float>(std::sqrt(squared) * job_.frame.scale);
  }

  std::int64_t queue_all() const {
    const std::int64_t count = task_.end - task_.begin;
    std::iota(queue_, queue_ + count, 0);
    std::fill_n(needs_, count, coded_.panels);
    return count;
  }

  /// The panels that a row must meet: the centres of the rest have not moved by most of its slack.
  HWY_INLINE std::int32_t panels_needed(float slack) const {
    const float allowed = 0.75F * slack;
    std::int64_t first = 0;
    for (std::int64_t length = coded_.panels; length > 1; length -= length / 2) {
      first += coded_.drift_from[first + length / 2] < allowed ? 0 : length / 2;
    }
    return static_cast<std::int32_t>(first + (coded_.drift_from[first] < allowed ? 0 : 1));
  }

  /// Loosens the bounds, and queues the rows that they no longer settle, the neediest first.
  HWY_NOINLINE std::int64_t queue_by_need() const {
    const std::int64_t count = task_.end - task_.begin;
    for (std::int32_t row = 0; row < count; ++row) {
      const float before = upper_[row];
      upper_[row] = (before + job_.bounds.drifts[labels_[row]]) * up;
      needs_[row] = panels_needed(lower_[row] - upper_[row]);
      // Its own centre has moved, but seldom straight away from it.
      queue_[row] = needs_[row] - panels_needed(lower_[row] - before);
    }
    const RowMarks worth_measuring{count, [&](std::int64_t at) HWY_ATTR {
                                     return hn::Gt(hn::Load(Ints{}, queue_ + at),
                                                   hn::Set(Ints{}, 128 / panel_slots - 1));
                                   }};
    const std::int64_t loose = worth_measuring.list(queue_);
    visit_listed<T>(task_, queue_, loose, [&](std::int64_t row, const T* values) HWY_ATTR {
      upper_[row] = in_frame(distance_(values, center(labels_[row]))) * up + 0x1p-40F;
      needs_[row] = panels_needed(lower_[row] - upper_[row]);
    });

    std::int32_t* starts = job_.scratch.counts.data();
    std::fill_n(starts, coded_.panels + 2, 0);
    for (std::int64_t row = 0; row < count; ++row) ++starts[coded_.panels - needs_[row] + 1];
    std::partial_sum(starts, starts + coded_.panels + 1, starts);
    const std::int64_t queued = starts[coded_.panels];
    for (std::int32_t row = 0; row < count; ++row) {
      queue_[starts[coded_.panels - needs_[row]]++] = row;
    }
    for (std::int64_t i = queued; i < count; ++i) {
      lower_[queue_[i]] = (lower_[queue_[i]] - coded_.drift_from[0]) * down;
    }
    return queued;
  }

  /// Scores a group of rows against one panel, and keeps each lane's least key: a score with the
  /// number of its vector in the low bits.
  HWY_INLINE void score_panel(std::int64_t first, const CodeNote* notes, std::int64_t panel,
                              float* scores, FloatVec* least) const {
    IntVec sums[group_rows][panel_vectors];
    products_.multiply(first, notes, coded_.codes + panel * words_ * panel_slots, sums);

    const std::int64_t line = line_;
    const ByteSet set = coded_;
    const IntVec score_bits = hn::Set(Ints{}, ~index_mask_);
    HWY_UNROLL(4)
    for (int v = 0; v < panel_vectors; ++v) {
      const std::int64_t slot = panel * panel_slots + v * int_lanes;
      const IntVec index = hn::Set(Ints{}, static_cast<std::int32_t>(panel * panel_vectors + v));
      const FloatVec step = get(set.steps + slot);
      const FloatVec length = get(set.lengths + slot);
      const FloatVec error = get(set.errors + slot);
      const FloatVec bias = get(set.biases + slot);
      HWY_UNROLL(6)
      for (int r = 0; r < group_rows; ++r) {
        FloatVec score = hn::NegMulAdd(all(notes[r].error), length, bias);
        score = hn::NegMulAdd(all(notes[r].length), error, score);
        const FloatVec product = hn::Mul(hn::ConvertTo(Floats{}, sums[r][v]), step);
        score = hn::NegMulAdd(all(notes[r].step), product, score);
        hn::Store(score, Floats{}, scores + r * line + slot);
        const IntVec key = hn::OrAnd(index, hn::BitCast(Ints{}, score), score_bits);
        least[r] = hn::Min(least[r], hn::BitCast(Floats{}, key));
      }
    }
  }

  HWY_NOINLINE void label_block(const std::int32_t* rows, std::int64_t count) {
    const FeatureQuad* codes[most_block_rows];
    CodeNote notes[most_block_rows];
    FloatVec least[most_block_rows];
    for (std::int64_t i = 0; i < round_up(count, group_rows); ++i) {
      codes[i] = codes_of(rows[std::min(i, count - 1)]);
      std::memcpy(&notes[i], codes[i] + words_, sizeof(CodeNote));
      least[i] = all(padding_score);
    }
    products_.take_block(codes, round_up(count, group_rows));
    float* scores = job_.scratch.scores.data();
    for (std::int64_t panel = 0; panel < needs_[rows[0]]; ++panel) {
      for (std::int64_t i = 0; i < count && panel < needs_[rows[i]]; i += group_rows) {
        score_panel(i, notes + i, panel, scores + i * line_, least + i);
      }
    }
    float limits[most_block_rows];
    for (std::int64_t i = 0; i < count; ++i) {
      limits[i] = limit_for(rows[i], notes[i], scores + i * line_, least[i]);
    }
    for (std::int64_t i = 0; i < count; ++i) {
      choose(rows[i], notes[i], scores + i * line_, needs_[rows[i - i % group_rows]], limits[i]);
    }
  }

  /// The highest score that the row's nearest centre can have.
  HWY_INLINE float limit_for(std::int64_t row, const CodeNote& note, const float* scores,
                             FloatVec keys) const {
    const FloatVec least = hn::MinOfLanes(Floats{}, keys);
    const std::int64_t slot =
        (same_bits<std::int32_t>(hn::GetLane(least)) & index_mask_) * int_lanes +
        std::countr_zero(mask_bits(Floats{}, hn::Eq(keys, least)));
    const float norm = note.length * note.length;
    float limit = scores[slot] +
                  2 * (note.error * coded_.lengths[slot] + note.length * coded_.errors[slot]) +
                  margin_ * (5 * coded_.biases[slot] + norm) + 0x1p-20F;
    if (note.step == 0 || coded_.biases[slot] >= far_score) return no_limit;
    if (job_.bounds.drifts == nullptr) return limit;
    return std::min(limit,
                    (upper_[row] * upper_[row] * up - norm * (1 - 4 * margin_)) / 2 + 0x1p-20F);
  }

  /// Lists a row's candidates among the panels that it met, and settles it if there is only one.
  HWY_INLINE void choose(std::int32_t row, const CodeNote& note, const float* scores,
                         std::int64_t panels, float limit) {
    std::int32_t* const candidates = job_.scratch.candidates.data() + listed_;
    std::int32_t count = 0;
    FloatVec rest = all(no_limit);
    // Among few centres most panels have a candidate, and listing is cheaper than branching.
    const bool lists_all = int_lanes == 16 && panels * panel_slots <= 256;
    for (std::int64_t slot = 0; lists_all && slot < panels * panel_slots; slot += int_lanes) {
      const FloatVec score = get(scores + slot);
      const auto within = hn::Le(score, all(limit));
      rest = hn::IfThenElse(within, rest, hn::Min(rest, score));
      count += list_lanes(hn::LoadU(Ints{}, coded_.center_in_slot + slot),
                          mask_bits(Floats{}, within), candidates + count);
    }
    for (std::int64_t first = 0; !lists_all && first < panels; first += 64) {
      std::uint64_t hits[64];
      std::uint64_t hit_panels = 0;
      for (std::int64_t i = 0; i < std::min<std::int64_t>(64, panels - first); ++i) {
        std::uint64_t bits = 0;
        FloatVec others = all(no_limit);
        for (int v = 0; v < panel_vectors; ++v) {
          const FloatVec score = get(scores + (first + i) * panel_slots + v * int_lanes);
          const auto within = hn::Le(score, all(limit));
          bits |= std::uint64_t{mask_bits(Floats{}, within)} << v * int_lanes;
          others = hn::IfThenElse(within, others, hn::Min(others, score));
        }
        rest = hn::Min(rest, others);
        hits[i] = bits;
        hit_panels |= std::uint64_t{bits != 0} << i;
      }
      for (; hit_panels != 0; hit_panels &= hit_panels - 1) {
        const int i = std::countr_zero(hit_panels);
        for (std::uint64_t bits = hits[i]; bits != 0; bits &= bits - 1) {
          candidates[count++] =
              coded_.center_in_slot[(first + i) * panel_slots + std::countr_zero(bits)];
        }
      }
    }

    const float norm = note.length * note.length;
    const float second = hn::GetLane(hn::MinOfLanes(Floats{}, rest));
    float lower = std::sqrt(std::max(2 * second + norm * (1 - 4 * margin_) - 0x1p-20F, 0.0F));
    float upper = std::sqrt(2 * limit + norm * (1 + 4 * margin_));
    if (panels < coded_.panels) {
      lower = std::min(lower, lower_[row] - coded_.drift_from[panels]);
      if (coded_.slot_of_center[labels_[row]] >= panels * panel_slots) {
        if (count == 0) upper = upper_[row];
        candidates[count++] = labels_[row];
      }
    }
    if (count == 1) {
      settle(row, candidates[0], limit < no_limit ? upper : HUGE_VALF, lower);
      return;
    }
    reader_.prefetch(task_.begin + row);
    waiting_[waiting_rows_++] = {row, count, lower};
    allowance_ -= count;
    if ((listed_ += count) >= waiting_candidates) measure_waiting();
  }

  HWY_INLINE void settle(std::int64_t row, std::int32_t label, float upper, float lower) const {
    labels_[row] = label;
    if (upper_ == nullptr) return;
    upper_[row] = upper * up + 0x1p-40F;
    lower_[row] = std::min(lower, farthest) * down - 0x1p-40F;
  }

  HWY_NOINLINE void measure_waiting() {
    const std::int32_t* candidate = job_.scratch.candidates.data();
    for (const Waiting& waiting : std::span{waiting_, waiting_rows_}) {
      const T* values = reader_.read(task_.begin + waiting.row);
      double least = HUGE_VAL;
      double second = HUGE_VAL;
      std::int32_t nearest = 0;
      for (const std::int32_t* end = candidate + waiting.count; candidate < end; ++candidate) {
        const double found = distance_(values, center(*candidate));
        const bool nearer = (found < least) | ((found == least) & (*candidate < nearest));
        nearest = nearer ? *candidate : nearest;
        second = std::min(second, std::max(least, found));
        least = std::min(least, found);
      }
      settle(waiting.row, nearest, in_frame(least), std::min(waiting.lower, in_frame(second)));
    }
    waiting_rows_ = listed_ = 0;
  }

  struct Waiting {
    std::int32_t row;
    std::int32_t count;
    /// For the centres that are not candidates.
    float lower;
  };

  const Task& task_;
  const ByteJob& job_;
  ByteSet coded_;
  RowReader<T> reader_;
  ExactDistance distance_;
  std::int64_t words_;
  Products products_;
  std::int64_t line_;
  std::int32_t index_mask_;
  float margin_;
  /// These four are indexed from the task's first row.
  std::int32_t* labels_;
  float* upper_;
  float* lower_;
  std::int32_t* needs_;
  std::int32_t* queue_;
  std::int64_t allowance_;
  Waiting waiting_[waiting_candidates];
  std::size_t waiting_rows_ = 0;
  std::int64_t listed_ = 0;
};

template <class T, class Products>
bool label_by_bytes(const Task& task, const ByteJob& job) {
  return ByteLabeller<T, Products>{task, job}.run();
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
