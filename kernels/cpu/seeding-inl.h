// The passes over the rows that k-means++ makes for each centre.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Calls visit(costs) for vectors of weight x nearest that cover the task, padded with zeros.
template <class Visit>
HWY_INLINE void visit_costs(const Task& task, const double* nearest, Visit visit) {
  const double* weights = task.rows.weights;
  std::int64_t row = task.begin;
  for (; row + double_lanes <= task.end; row += double_lanes) {
    const DoubleVec cost = nearest != nullptr ? load_doubles(nearest + row) : hn::Set(Doubles{}, 1);
    visit(weights != nullptr ? hn::Mul(cost, load_doubles(weights + row)) : cost);
  }
  double tail[double_lanes] = {};
  for (double* cost = tail; row < task.end; ++row) {
    *cost++ = task.rows.weight(row) * (nearest != nullptr ? nearest[row] : 1);
  }
  visit(load_doubles(tail));
}

double peak_cost(const Task& task, const double* nearest) {
  DoubleVec peak = hn::Zero(Doubles{});
  visit_costs(task, nearest, [&](DoubleVec costs) HWY_ATTR { peak = hn::Max(peak, costs); });
  return hn::GetLane(hn::MaxOfLanes(Doubles{}, peak));
}

std::int64_t total_mass(const Task& task, const double* nearest, double peak) {
  // One task's masses stay far below 2^53, so doubles add them exactly.
  const DoubleVec factor = hn::Set(Doubles{}, MassScale{peak}.factor);
  DoubleVec total = hn::Zero(Doubles{});
  visit_costs(task, nearest, [&](DoubleVec costs) HWY_ATTR {
    total = hn::Add(total, hn::Ceil(hn::Mul(costs, factor)));
  });
  return static_cast<std::int64_t>(fold_halves(Doubles{}, total));
}

/// Writes, for each row, the bits of the candidates that may be nearer than `nearest`, and lists
/// the rows that have any. Returns their number.
HWY_NOINLINE std::int64_t screen_candidates(const Task& task, const Screen& screen,
                                            const double* nearest, std::int32_t* suspects) {
  const PackedSet candidates = screen.centers;
  const std::int64_t pairs = ceil_div(task.rows.d, 2);
  const std::int64_t count = task.end - task.begin;
  const auto all = [](double value)
                       HWY_ATTR { return hn::Set(Floats{}, static_cast<float>(value)); };
  const DoubleVec unit = hn::Set(Doubles{}, screen.frame.scale * screen.frame.scale);
  const FloatVec errors = all(screen.frame.row_error + candidates.error);
  std::int64_t listed = 0;
  for (std::int64_t first = 0; first < count; first += tile_rows) {
    HWY_ALIGN float scaled[tile_rows] = {};
    for (std::int64_t i = 0; i < std::min(tile_rows, count - first); i += double_lanes) {
      const hn::Rebind<float, Doubles> narrow;
      hn::StoreU(hn::DemoteTo(narrow, hn::Mul(load_doubles(nearest + first + i), unit)), narrow,
                 scaled + i);
    }
    IntVec limits[tile_vectors];
    IntVec bits[tile_vectors];
    for (int v = 0; v < tile_vectors; ++v) {
      // A nearer candidate is, once rounded, within `reach` of the rounded row. The constant covers
      // float32 rounding at the scale of the ball.
      const FloatVec norm = hn::Load(Floats{}, screen.rows.norms + first + v * int_lanes);
      const FloatVec reach = hn::Add(hn::Sqrt(hn::Load(Floats{}, scaled + v * int_lanes)), errors);
      const FloatVec room = hn::Sub(hn::MulAdd(reach, reach, all(4096)), norm);
      const FloatVec limit = hn::Mul(room, all(candidates.magnify / 2));
      limits[v] = hn::ConvertTo(
          Ints{}, hn::IfThenElse(hn::Lt(norm, hn::Inf(Floats{})), limit, hn::Inf(Floats{})));
      bits[v] = hn::Zero(Ints{});
    }
    for (std::int64_t panel = 0; panel < candidates.k; panel += panel_centers) {
      PanelScores<tile_vectors> scores;
      score_panel(screen.rows.tiles + first * pairs, candidates, panel, pairs, scores);
      for (int c = 0; c < panel_centers; ++c) {
        const std::uint32_t flag = panel + c < candidates.k ? 1U << (panel + c) : 0;
        const IntVec bit = hn::Set(Ints{}, static_cast<std::int32_t>(flag));
        for (int v = 0; v < tile_vectors; ++v) {
          bits[v] = hn::IfThenElse(hn::Gt(scores[c][v], limits[v]), bits[v], hn::Or(bits[v], bit));
        }
      }
    }
    for (int v = 0; v < tile_vectors; ++v) {
      const std::int64_t at = first + v * int_lanes;
      const IntVec offsets = numbers_from(at);
      const auto real = hn::Lt(offsets, hn::Set(Ints{}, static_cast<std::int32_t>(count)));
      hn::Store(bits[v], Ints{}, suspects + at);
      listed += list_lanes(offsets, hn::And(real, hn::Ne(bits[v], hn::Zero(Ints{}))),
                           task.scratch.listed.data() + listed);
    }
  }
  return listed;
}

/// Does the task's whole vectors of rows, and returns how many rows that is.
template <class T>
HWY_NOINLINE HWY_FLATTEN std::int64_t try_on_narrow(const Task& task, const TryCandidates& call,
                                                    std::int64_t set, std::int64_t* gains) {
  const std::int64_t trials = call.candidates.shape.k;
  const std::int64_t first = set * task.rows.n + task.begin;
  const double* const nearest = call.nearest + first;
  auto* const closer = reinterpret_cast<std::int32_t*>(call.closer) + first;
  const double* const weights = task.rows.weights;
  const std::int64_t begin = task.begin;
  NarrowPoint points[max_candidates];
  // One task's masses stay far below 2^53, so doubles add them exactly.
  DoubleVec saved[max_candidates];
  for (std::int64_t trial = 0; trial < trials; ++trial) {
    points[trial] = {call.candidates.at(set, trial), task.rows.d};
    saved[trial] = hn::Zero(Doubles{});
  }
  const DoubleVec factor = hn::Set(Doubles{}, MassScale{call.peaks[set]}.factor);
  const auto try_rows = [&](std::int64_t offset, const NarrowRows& rows) HWY_ATTR {
    hwy::Prefetch(nearest + offset + 256);
    hwy::Prefetch(closer + offset + 256);
    const DoubleVec before = load_doubles(nearest + offset);
    const DoubleVec weight =
        weights != nullptr ? load_doubles(weights + begin + offset) : hn::Set(Doubles{}, 1);
    const auto mass = [&](DoubleVec distance)
                          HWY_ATTR { return hn::Ceil(hn::Mul(hn::Mul(weight, distance), factor)); };
    const DoubleVec mass_before = mass(before);
    auto bits = hn::Zero(Longs{});
    for (std::int64_t trial = trials - 1; trial >= 0; --trial) {
      const DoubleVec after = rows.distances_to(points[trial]);
      const auto nearer = hn::Lt(after, before);
      bits = hn::Sub(hn::Add(bits, bits), hn::BitCast(Longs{}, hn::VecFromMask(Doubles{}, nearer)));
      saved[trial] =
          hn::Add(saved[trial], hn::IfThenElseZero(nearer, hn::Sub(mass_before, mass(after))));
    }
    std::int64_t lanes[double_lanes];
    hn::StoreU(bits, Longs{}, lanes);
    for (int lane = 0; lane < double_lanes; ++lane) {
      closer[offset + lane] = static_cast<std::int32_t>(lanes[lane]);
    }
  };
  const std::int64_t done = visit_narrow<T>(task, try_rows);
  for (std::int64_t trial = 0; trial < trials; ++trial) {
    gains[trial] += static_cast<std::int64_t>(fold_halves(Doubles{}, saved[trial]));
  }
  return done;
}

template <class T>
HWY_FLATTEN void try_candidates(const Task& task, const Screen& screen, const TryCandidates& call,
                                std::int64_t* gains) {
  const std::int64_t first = screen.set * task.rows.n + task.begin;
  const double* const nearest = call.nearest + first;
  std::uint32_t* const closer = call.closer + first;
  std::int32_t* const suspects = task.scratch.labels.data();
  std::int32_t* const listed = task.scratch.listed.data();
  const std::int64_t d = task.rows.d;
  std::int64_t count = 0;
  if (d <= narrow_features) {
    const std::int64_t done = try_on_narrow<T>(task, call, screen.set, gains);
    count = task.end - task.begin - done;
    std::iota(listed, listed + count, done);
    std::fill_n(suspects + done, count, (std::int64_t{1} << call.candidates.shape.k) - 1);
  } else {
    count = screen_candidates(task, screen, nearest, suspects);
    std::fill_n(closer, task.end - task.begin, 0);
  }

  const double* const candidates = call.candidates.at(screen.set, 0);
  const ExactDistance distance{d};
  const MassScale scale{call.peaks[screen.set]};
  visit_listed<T>(task, listed, count, [&](std::int64_t offset, const T* row) HWY_ATTR {
    const double weight = task.rows.weight(task.begin + offset);
    const double before = nearest[offset];
    const std::int64_t mass = scale.mass(weight * before);
    std::uint32_t nearer = 0;
    for (auto bits = static_cast<std::uint32_t>(suspects[offset]); bits != 0; bits &= bits - 1) {
      const int trial = std::countr_zero(bits);
      const double after = distance(row, candidates + trial * d);
      if (after >= before) continue;
      nearer |= 1U << trial;
      gains[trial] += mass - scale.mass(weight * after);
    }
    closer[offset] = nearer;
  });
}

template <class T>
void adopt_candidate(const Task& task, const AdoptCandidate& call, std::int64_t set) {
  const std::int64_t first = set * task.rows.n + task.begin;
  const std::int64_t count = task.end - task.begin;
  const std::int32_t winner = call.winners[set];
  const IntVec bit = hn::Set(Ints{}, static_cast<std::int32_t>(1U << winner));
  const auto* closer = reinterpret_cast<const std::int32_t*>(call.closer);
  std::int32_t* const listed = task.scratch.listed.data();
  const RowMarks won{count, [&](std::int64_t at) HWY_ATTR {
                       if (closer != nullptr) hwy::Prefetch(closer + first + at + 512);
                       return hn::TestBit(
                           closer != nullptr ? hn::LoadU(Ints{}, closer + first + at) : bit, bit);
                     }};
  const std::int64_t changes = won.list(listed);
  const ExactDistance distance{task.rows.d};
  const double* const center = call.candidates.at(set, winner);
  double* const nearest = call.nearest + first;
  visit_listed<T>(task, listed, changes, [&](std::int64_t offset, const T* row) HWY_ATTR {
    nearest[offset] = distance(row, center);
  });
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
