// Exact labels from the int16 screen. Rows whose slack has outlasted the centres' moves are skipped
// (Hamerly, 2010). Open rows are scored again, and measured against each centre within the limit.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Labels listed rows by measuring every centre, a vector of rows at a time.
template <class T>
HWY_NOINLINE void settle_against_all(const Task& task, const LabelJob& job, std::int64_t set,
                                     const std::int32_t* open, std::int64_t count) {
  const auto [sets, k, d] = job.centers.shape;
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
      const DoubleVec distance =
          distances_across_lanes(job.centers.at(set, c), lanes, double_lanes, d);
      const auto nearer = hn::RebindMask(Longs{}, hn::Lt(distance, least));
      nearest = hn::IfThenElse(nearer, hn::Set(Longs{}, c), nearest);
      least = hn::Min(least, distance);
    }
    std::int64_t found[double_lanes];
    hn::StoreU(nearest, Longs{}, found);
    for (std::int64_t lane = 0; lane < rows; ++lane) {
      job.labels[open[first + lane]] = static_cast<std::int32_t>(found[lane]);
    }
  }
}

/// Labels up to `Vectors` vectors of the open rows past `done`. Gives up, returning false, once so
/// many centres are within the limits that measuring all of them in vectors is quicker.
template <class T, int Vectors>
HWY_NOINLINE bool settle_within_limits(const Task& task, const Screen& screen, const LabelJob& job,
                                       std::int64_t done, std::int64_t count) {
  const std::int32_t* open = task.scratch.listed.data() + done;
  const auto [sets, k, d] = job.centers.shape;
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
    limits[i] = task.scratch.limits.data()[done + i];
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
        const double found =
            distance(reader.read(task.begin + open[i]), job.centers.at(screen.set, c));
        if (found >= least[i]) continue;
        least[i] = found;
        job.labels[open[i]] = static_cast<std::int32_t>(c);
      }
    }
  }
  return true;
}

/// table[index] in each lane. For a short table, a shuffle of each vector beats a gather.
HWY_INLINE FloatVec look_up(const float* table, std::int64_t size, IntVec index) {
  if (size > int_lanes * int_lanes) return hn::GatherIndex(Floats{}, table, index);
  const auto lanes = hn::IndicesFromVec(Floats{}, hn::And(index, hn::Set(Ints{}, int_lanes - 1)));
  FloatVec found = hn::TableLookupLanes(hn::LoadU(Floats{}, table), lanes);
  IntVec first = hn::Zero(Ints{});
  for (std::int64_t at = int_lanes; at < size; at += int_lanes) {
    first = hn::Add(first, hn::Set(Ints{}, int_lanes));
    found = hn::IfThenElse(hn::RebindMask(Floats{}, hn::Gt(first, index)), found,
                           hn::TableLookupLanes(hn::LoadU(Floats{}, table + at), lanes));
  }
  return found;
}

/// Takes each row's slack down by what the centres' moves can have cost it, and marks the rows that
/// have none left.
HWY_NOINLINE RowMarks spend_slack(const Task& task, const Screen& screen, const LabelJob& job) {
  const std::int64_t count = task.end - task.begin;
  float* const slacks = job.bounds.lower + task.begin;
  const std::int32_t* const labels = job.labels;
  const float* const drifts = job.bounds.drifts;
  const std::int64_t k = job.centers.shape.k;
  // The constant covers the rounding of this subtraction.
  const FloatVec by_others = hn::Set(Floats{}, job.bounds.largest_drift + 0.02F);
  return {count, [&](std::int64_t at) HWY_ATTR {
            hwy::Prefetch(job.earlier_labels + at);
            hwy::Prefetch(labels + at + 512);
            hwy::Prefetch(slacks + at + 512);
            hwy::Prefetch(screen.rows.norms + at);
            const auto real = hn::FirstN(Ints{}, std::min(int_lanes, count - at));
            const FloatVec by_own =
                look_up(drifts, k, hn::IfThenElseZero(real, hn::Load(Ints{}, labels + at)));
            const FloatVec slack =
                hn::Sub(hn::Load(Floats{}, slacks + at), hn::Add(by_own, by_others));
            hn::Store(slack, Floats{}, slacks + at);
            return hn::RebindMask(Ints{}, hn::Not(hn::Gt(slack, hn::Zero(Floats{}))));
          }};
}

/// Screens only the marked rows. Returns as `screen_rows`.
HWY_NOINLINE std::int64_t screen_gathered(const Task& task, const Screen& screen,
                                          const LabelJob& job, const RowMarks& marks) {
  const std::int64_t rows = task.end - task.begin;
  const std::int64_t pairs = ceil_div(task.rows.d, 2);
  const std::int64_t line = gathered_line(rows);
  std::int32_t* const labels = job.gathered + line;
  auto* const slacks = reinterpret_cast<float*>(labels + line);
  std::int32_t* const norms = labels + 2 * line;
  FeaturePair* const values = norms + line;
  float* const kept_slacks = job.bounds.lower + task.begin;
  const PackedRows packed = screen.rows;
  std::int32_t* const offsets = job.gathered;
  const std::int64_t ahead = round_up(16, pairs);
  const std::int64_t count = marks.list(offsets);
  marks.for_vectors([&](std::int64_t at, std::uint32_t chosen, std::int64_t filled) HWY_ATTR {
    if (pairs > 2 && chosen == 0) return;
    const FeaturePair* from = packed.tiles + (at & -tile_rows) * pairs + (at & (tile_rows - 1));
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      hwy::Prefetch(from + (pair + ahead) * tile_rows);
      list_lanes(hn::Load(Ints{}, from + pair * tile_rows), chosen, values + pair * line + filled);
    }
    list_lanes(hn::BitCast(Ints{}, hn::Load(Floats{}, packed.norms + at)), chosen, norms + filled);
  });
  const std::int64_t open_count = screen_rows(
      task, screen,
      {values, 1, line, reinterpret_cast<const float*>(norms), count, job.earlier_labels}, labels,
      slacks);
  std::int32_t* const kept_labels = job.labels;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int32_t offset = offsets[i];
    const float slack = slacks[i];
    kept_labels[offset] = labels[i];
    kept_slacks[offset] = slack;
  }
  std::int32_t* const open = task.scratch.listed.data();
  for (std::int64_t i = 0; i < open_count; ++i) open[i] = offsets[open[i]];
  return open_count;
}

template <class T>
std::int64_t label_rows(const Task& task, const Screen& screen, const LabelJob& job) {
  const auto [sets, k, d] = job.centers.shape;
  const std::int64_t rows = task.end - task.begin;
  std::int64_t screened = rows;
  std::int64_t open_count = 0;
  if (job.bounds.drifts != nullptr) {
    const RowMarks spent = spend_slack(task, screen, job);
    // Gathering a row costs about as much as scoring three dozen centres.
    if (spent.count() * (k + 36) <= rows * k) {
      screened = spent.count();
      open_count = screen_gathered(task, screen, job, spent);
    }
  }
  if (screened == rows) {
    const RowLanes all{screen.rows.tiles, ceil_div(d, 2), tile_rows,
                       screen.rows.norms, rows,           job.earlier_labels};
    float* const slacks = job.bounds.lower != nullptr ? job.bounds.lower + task.begin : nullptr;
    open_count = screen_rows(task, screen, all, job.labels, slacks);
  }

  // With few features and centres, scoring again would cost more than it saves.
  std::int64_t done = 0;
  while (k * d > 128 && done < open_count) {
    const bool whole_tile = 2 * (open_count - done) > tile_rows;
    const std::int64_t count = std::min(open_count - done, whole_tile ? tile_rows : int_lanes);
    const bool settled = whole_tile
                             ? settle_within_limits<T, tile_vectors>(task, screen, job, done, count)
                             : settle_within_limits<T, 1>(task, screen, job, done, count);
    if (!settled) break;
    done += count;
  }
  settle_against_all<T>(task, job, screen.set, task.scratch.listed.data() + done,
                        open_count - done);
  return screened;
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
