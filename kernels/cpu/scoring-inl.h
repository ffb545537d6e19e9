// The int16 screen's verdict on each row: it settles one whose second-best score is above the row's
// limit, and leaves the rest open.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// A score's low bits are given up to carry the centre's index within a group of this many.
constexpr std::int32_t group_centers = 256;
constexpr std::int32_t no_limit = std::numeric_limits<std::int32_t>::max();

/// The highest score that a row's truly nearest centre can have (docs/exactness.md).
class ScoreLimit {
 public:
  ScoreLimit(const Frame& frame, const PackedSet& centers)
      : to_distance_(2 / centers.magnify), radius_(centers.radius) {
    constexpr float margin = 1 + 0x1p-10F;  // for this class's own rounding
    const float row = frame.row_error;
    const float center = centers.error;
    const float to_score = margin * centers.magnify / 2;
    reach_ = 6 * (row + center);
    by_row_error_ = to_score * 4 * row;
    by_center_error_ = to_score * 4 * center;
    // The last term covers the index bits, the rounded bias and three float32 roundings.
    constant_ = to_score * (4 * center * row + center * center + 1) + (group_centers + 256);
  }

  HWY_INLINE IntVec operator()(IntVec best_score, FloatVec norm) const {
    const auto all = [](float value) HWY_ATTR { return hn::Set(Floats{}, value); };
    const FloatVec best = hn::ConvertTo(Floats{}, best_score);
    const FloatVec squared = hn::MulAdd(best, all(to_distance_), hn::Add(norm, all(2048)));
    const FloatVec reach = hn::Add(hn::Sqrt(squared), all(reach_));
    FloatVec width = hn::MulAdd(reach, all(by_center_error_), all(constant_));
    width = hn::MulAdd(hn::Min(reach, all(radius_)), all(by_row_error_), width);
    return hn::ConvertTo(Ints{}, hn::Add(best, width));  // saturates for rows outside the ball
  }

 private:
  float to_distance_;
  float radius_;
  float reach_;
  float by_row_error_;
  float by_center_error_;
  float constant_;
};

/// How much nearer a settled row is, at least, to its centre than to any other.
class Slack {
 public:
  Slack(const Frame& frame, const PackedSet& centers)
      : to_distance_(2 / centers.magnify), errors_(2 * (frame.row_error + centers.error) + 0.1F) {}

  HWY_INLINE FloatVec operator()(IntVec best_score, IntVec second_score, FloatVec norm) const {
    const auto all = [](float value) HWY_ATTR { return hn::Set(Floats{}, value); };
    // The margin covers the index bits and float32 rounding at the scale of the ball.
    const auto distance = [&](IntVec score, float margin) HWY_ATTR {
      const FloatVec squared =
          hn::MulAdd(hn::ConvertTo(Floats{}, score), all(to_distance_), hn::Add(norm, all(margin)));
      return hn::Sqrt(hn::Max(squared, all(0)));
    };
    return hn::Sub(distance(second_score, -4096),
                   hn::Add(distance(best_score, 4096), all(errors_)));
  }

 private:
  float to_distance_;
  float errors_;
};

struct BestTwo {
  IntVec best;
  IntVec second;

  HWY_INLINE void offer(IntVec key) {
    second = hn::Min(second, hn::Max(best, key));
    best = hn::Min(best, key);
  }
};

/// The two least keys, a score with the index in its low bits, among one group of centres.
HWY_INLINE void search_group(const FeaturePair* tile, const PackedSet& centers, std::int64_t group,
                             std::int64_t pairs, std::int64_t stride,
                             BestTwo (&found)[tile_vectors]) {
  const IntVec score_bits = hn::Set(Ints{}, -group_centers);
  for (BestTwo& two : found) two = {hn::Set(Ints{}, no_limit), hn::Set(Ints{}, no_limit)};
  const std::int64_t count = std::min<std::int64_t>(group_centers, centers.k - group);
  for (std::int32_t first = 0; first < count; first += panel_centers) {
    PanelScores<tile_vectors> scores;
    score_panel(tile, centers, group + first, pairs, scores, stride);
    for (int c = 0; c < panel_centers; ++c) {
      const IntVec index = hn::Set(Ints{}, first + c);
      for (int v = 0; v < tile_vectors; ++v) {
        found[v].offer(hn::OrAnd(index, scores[c][v], score_bits));
      }
    }
  }
}

/// Packed rows, either in tiles or gathered into long lines.
struct RowLanes {
  const FeaturePair* values;
  /// How far a tile starts into `values` for each row before it, and how far apart its pairs lie.
  std::int64_t row_step;
  std::int64_t pair_step;
  const float* norms;
  std::int64_t count;
  /// One word for each row, which is needed soon.
  const std::int32_t* to_fetch;
};

/// Writes each row's likeliest label, and its slack unless that is null. Lists the open rows, and
/// beside them their limits, and returns their number.
HWY_NOINLINE std::int64_t screen_rows(const Task& task, const Screen& screen, const RowLanes rows,
                                      std::int32_t* labels, float* slacks) {
  const PackedSet centers = screen.centers;
  const std::int64_t pairs = ceil_div(task.rows.d, 2);
  const ScoreLimit limit_for{screen.frame, centers};
  const Slack slack_of{screen.frame, centers};
  std::int32_t* const open_limits = task.scratch.limits.data();
  std::int32_t* const open = task.scratch.listed.data();
  std::int64_t open_count = 0;
  for (std::int64_t first = 0; first < rows.count; first += tile_rows) {
    const FeaturePair* tile = rows.values + first * rows.row_step;
    for (std::int64_t at = first; at < first + tile_rows; at += 16) {
      hwy::Prefetch(rows.to_fetch + at);
      hwy::Prefetch(rows.norms + at + 4 * tile_rows);
    }
    if (rows.pair_step == tile_rows && pairs <= 16) {
      for (std::int64_t at = 0; at < pairs * tile_rows; at += 16) hwy::Prefetch(tile + at + 1024);
    }
    BestTwo found[tile_vectors];
    IntVec best_group[tile_vectors];
    search_group(tile, centers, 0, pairs, rows.pair_step, found);
    for (IntVec& group : best_group) group = hn::Zero(Ints{});
    for (std::int32_t group = group_centers; group < centers.k; group += group_centers) {
      BestTwo next[tile_vectors];
      search_group(tile, centers, group, pairs, rows.pair_step, next);
      for (int v = 0; v < tile_vectors; ++v) {
        best_group[v] = hn::IfThenElse(hn::Lt(next[v].best, found[v].best), hn::Set(Ints{}, group),
                                       best_group[v]);
        found[v].offer(next[v].best);
        found[v].second = hn::Min(found[v].second, next[v].second);
      }
    }
    std::uint64_t settled = 0;
    HWY_ALIGN std::int32_t limits[tile_rows];
    for (int v = 0; v < tile_vectors; ++v) {
      const std::int64_t at = first + v * int_lanes;
      const FloatVec norm = hn::Load(Floats{}, rows.norms + at);
      const IntVec limit = limit_for(found[v].best, norm);
      const IntVec index_bits = hn::Set(Ints{}, group_centers - 1);
      hn::Store(hn::OrAnd(best_group[v], found[v].best, index_bits), Ints{}, labels + at);
      hn::Store(limit, Ints{}, limits + v * int_lanes);
      settled |= std::uint64_t{mask_bits(Ints{}, hn::Gt(found[v].second, limit))} << v * int_lanes;
      if (slacks == nullptr) continue;
      hn::Store(slack_of(found[v].best, found[v].second, norm), Floats{}, slacks + at);
    }
    const std::int64_t count = std::min(tile_rows, rows.count - first);
    for (std::int64_t row = 0; centers.pulled_in != nullptr && row < count; ++row) {
      if (centers.pulled_in[labels[first + row]] == 0) continue;
      limits[row] = no_limit;
      settled &= ~(std::uint64_t{1} << row);
    }
    for (auto bits = ~settled & ~std::uint64_t{0} >> (64 - count); bits != 0; bits &= bits - 1) {
      const int row = std::countr_zero(bits);
      if (slacks != nullptr) slacks[first + row] = 0;
      open_limits[open_count] = limits[row];
      open[open_count++] = static_cast<std::int32_t>(first + row);
    }
  }
  return open_count;
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
