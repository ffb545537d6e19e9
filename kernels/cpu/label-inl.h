// Exact labels. The screen settles a row whose second-best score is above the row's limit. The rest
// are open: they are scored again, and measured exactly against each centre within the limit.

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
                             std::int64_t pairs, BestTwo (&found)[tile_vectors]) {
  const IntVec score_bits = hn::Set(Ints{}, -group_centers);
  for (BestTwo& two : found) two = {hn::Set(Ints{}, no_limit), hn::Set(Ints{}, no_limit)};
  const std::int64_t count = std::min<std::int64_t>(group_centers, centers.k - group);
  for (std::int32_t first = 0; first < count; first += panel_centers) {
    PanelScores<tile_vectors> scores;
    score_panel(tile, centers, group + first, pairs, scores);
    for (int c = 0; c < panel_centers; ++c) {
      const IntVec index = hn::Set(Ints{}, first + c);
      for (int v = 0; v < tile_vectors; ++v) {
        found[v].offer(hn::OrAnd(index, scores[c][v], score_bits));
      }
    }
  }
}

/// Writes each row's likeliest label and its limit, and lists the open rows. Returns their number.
HWY_NOINLINE std::int64_t screen_rows(const Task& task, const Screen& screen) {
  const PackedSet centers = screen.centers;
  const std::int64_t pairs = ceil_div(task.rows.d, 2);
  const std::int64_t count = task.end - task.begin;
  const ScoreLimit limit_for{screen.frame, centers};
  std::int32_t* const labels = task.scratch.labels.data();
  std::int32_t* const limits = task.scratch.limits.data();
  std::int32_t* const open = task.scratch.listed.data();
  std::int64_t open_count = 0;
  for (std::int64_t first = 0; first < count; first += tile_rows) {
    const FeaturePair* tile = screen.rows.tiles + first * pairs;
    BestTwo found[tile_vectors];
    IntVec best_group[tile_vectors];
    search_group(tile, centers, 0, pairs, found);
    for (IntVec& group : best_group) group = hn::Zero(Ints{});
    for (std::int32_t group = group_centers; group < centers.k; group += group_centers) {
      BestTwo next[tile_vectors];
      search_group(tile, centers, group, pairs, next);
      for (int v = 0; v < tile_vectors; ++v) {
        best_group[v] = hn::IfThenElse(hn::Lt(next[v].best, found[v].best), hn::Set(Ints{}, group),
                                       best_group[v]);
        found[v].offer(next[v].best);
        found[v].second = hn::Min(found[v].second, next[v].second);
      }
    }
    std::uint64_t settled = 0;
    for (int v = 0; v < tile_vectors; ++v) {
      const std::int64_t at = first + v * int_lanes;
      const IntVec limit = limit_for(found[v].best, hn::Load(Floats{}, screen.rows.norms + at));
      const IntVec index_bits = hn::Set(Ints{}, group_centers - 1);
      hn::Store(hn::OrAnd(best_group[v], found[v].best, index_bits), Ints{}, labels + at);
      hn::Store(limit, Ints{}, limits + at);
      settled |= std::uint64_t{mask_bits(Ints{}, hn::Gt(found[v].second, limit))} << v * int_lanes;
    }
    const std::int64_t rows = std::min(tile_rows, count - first);
    for (std::int64_t row = 0; centers.pulled_in != nullptr && row < rows; ++row) {
      if (centers.pulled_in[labels[first + row]] == 0) continue;
      limits[first + row] = no_limit;
      settled &= ~(std::uint64_t{1} << row);
    }
    list_bits(~settled & ~std::uint64_t{0} >> (64 - rows), first, open, open_count);
  }
  return open_count;
}

/// Labels listed rows by measuring every centre, a vector of rows at a time.
template <class T>
HWY_NOINLINE void settle_against_all(const Task& task, const Centers& centers, std::int64_t set,
                                     const std::int32_t* open, std::int64_t count) {
  const auto [sets, k, d] = centers.shape;
  const RowReader<T> reader{task};
  double* lanes = task.scratch.widened.data();
  for (std::int64_t first = 0; first < count; first += double_lanes) {
    const std::int64_t rows = std::min(double_lanes, count - first);
    for (std::int64_t lane = 0; lane < double_lanes; ++lane) {
      put_in_lane(reader.read(task.begin + open[first + std::min(lane, rows - 1)]), d, lane, lanes);
    }
    DoubleVec least = hn::Inf(Doubles{});
    auto nearest = hn::Zero(Longs{});
    for (std::int64_t c = 0; c < k; ++c) {
      const DoubleVec distance = distances_across_lanes(centers.at(set, c), lanes, double_lanes, d);
      const auto nearer = hn::RebindMask(Longs{}, hn::Lt(distance, least));
      nearest = hn::IfThenElse(nearer, hn::Set(Longs{}, c), nearest);
      least = hn::Min(least, distance);
    }
    std::int64_t found[double_lanes];
    hn::StoreU(nearest, Longs{}, found);
    for (std::int64_t lane = 0; lane < rows; ++lane) {
      task.scratch.labels.data()[open[first + lane]] = static_cast<std::int32_t>(found[lane]);
    }
  }
}

/// Labels up to `Vectors` vectors of open rows. Gives up, returning false, once so many centres are
/// within the limits that measuring all of them in vectors is quicker.
template <class T, int Vectors>
HWY_NOINLINE bool settle_within_limits(const Task& task, const Screen& screen,
                                       const Centers& centers, const std::int32_t* open,
                                       std::int64_t count) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t pairs = ceil_div(d, 2);
  const RowReader<T> reader{task};
  FeaturePair* tile = task.scratch.open_tile.data();
  HWY_ALIGN std::int32_t limits[Vectors * int_lanes];
  double least[Vectors * int_lanes];
  std::fill(std::begin(limits), std::end(limits), std::numeric_limits<std::int32_t>::min());
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t lane = open[i] % tile_rows;
    const FeaturePair* packed = screen.rows.tiles + (open[i] - lane) * pairs + lane;
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      tile[pair * tile_rows + i] = packed[pair * tile_rows];
    }
    limits[i] = task.scratch.limits.data()[open[i]];
    least[i] = std::numeric_limits<double>::infinity();
    reader.prefetch(task.begin + open[i]);
  }
  const ExactDistance distance{d};
  std::int64_t allowance = count * (2 + k * d / (d + 48));
  for (std::int64_t first = 0; first < k; first += panel_centers) {
    PanelScores<Vectors> scores;
    score_panel(tile, screen.centers, first, pairs, scores);
    std::uint64_t within[panel_centers] = {};
    for (int c = 0; c < panel_centers; ++c) {
      for (int v = 0; v < Vectors; ++v) {
        const auto beyond = hn::Gt(scores[c][v], hn::Load(Ints{}, limits + v * int_lanes));
        within[c] |= std::uint64_t{mask_bits(Ints{}, hn::Not(beyond))} << v * int_lanes;
      }
    }
    for (std::int64_t c = first; c < std::min(k, first + panel_centers); ++c) {
      for (std::uint64_t bits = within[c - first]; bits != 0; bits &= bits - 1) {
        if (--allowance < 0) return false;
        const int i = std::countr_zero(bits);
        const double found = distance(reader.read(task.begin + open[i]), centers.at(screen.set, c));
        if (found >= least[i]) continue;
        least[i] = found;
        task.scratch.labels.data()[open[i]] = static_cast<std::int32_t>(c);
      }
    }
  }
  return true;
}

template <class T>
void label_rows(const Task& task, const Screen& screen, const Centers& centers) {
  const std::int32_t* open = task.scratch.listed.data();
  std::int64_t left = screen_rows(task, screen);
  // With so few features and centres, scoring again would cost more than it saves.
  const bool worth_limits = centers.shape.k * centers.shape.d > 128;
  while (worth_limits && left > 0) {
    const bool whole_tile = 2 * left > tile_rows;
    const std::int64_t count = std::min(left, whole_tile ? tile_rows : int_lanes);
    const bool settled =
        whole_tile ? settle_within_limits<T, tile_vectors>(task, screen, centers, open, count)
                   : settle_within_limits<T, 1>(task, screen, centers, open, count);
    if (!settled) break;
    open += count;
    left -= count;
  }
  settle_against_all<T>(task, centers, screen.set, open, left);
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
