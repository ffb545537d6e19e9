// What becomes of a tile of distances. The loops over queries are left to the compiler, so that the
// arithmetic stays that of kernels/pair_reduce.hpp.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Calls visit(query) for the queries that would take this target, which soon are few.
template <class Visit>
HWY_INLINE void for_nearer(const double* distances, double sign, const double* worst,
                           std::int64_t count, Visit visit) {
  std::uint64_t nearer = 0;
  for (std::int64_t q = 0; q < count; q += double_lanes) {
    const DoubleVec terms = hn::Mul(hn::Set(Doubles{}, sign), load_doubles(distances + q));
    nearer |= std::uint64_t{mask_bits(Doubles{}, hn::Lt(terms, load_doubles(worst + q)))} << q;
  }
  for (nearer &= ~std::uint64_t{0} >> (64 - count); nearer != 0; nearer &= nearer - 1) {
    visit(std::countr_zero(nearer));
  }
}

template <class Fold>
HWY_NOINLINE HWY_FLATTEN void fold_as(const Rows& rows, const RowSet& targets, const Fold fold,
                                      const Tile tile, double* HWY_RESTRICT running) {
  const std::int64_t width = round_up(tile.queries, query_multiple);
  for (std::int64_t t = 0; t < tile.targets; ++t) {
    const std::int64_t target = tile.first_target + t;
    const double weight = fold.weight(rows, targets, target);
    const double* HWY_RESTRICT distances = tile.values + t * tile_queries;
    const auto add = [&](std::int64_t q) HWY_ATTR {
      fold.add(tile.first_query + q, target, fold.term(weight, distances[q]), running[q]);
    };
    if constexpr (std::is_same_v<Fold, NearestTargets>) {
      for_nearer(distances, weight, running, tile.queries, add);
    } else {
      for (std::int64_t q = 0; q < width; ++q) add(q);
    }
    if (!fold.ends_run(target, targets.count)) continue;
    for (std::int64_t q = 0; q < tile.queries; ++q) {
      fold.close(tile.first_query + q, target, running[q]);
    }
  }
}

void fold_tile(const Rows& rows, const PairReduce& call, const Tile& tile, double* running) {
  if (const auto* nearest = std::get_if<NearestTargets>(&call.reduction)) {
    fold_as(rows, call.pairs.targets, *nearest, tile, running);
  } else if (const auto* sums = std::get_if<TargetSums>(&call.reduction)) {
    fold_as(rows, call.pairs.targets, *sums, tile, running);
  } else if (const auto* densities = std::get_if<GaussianSums>(&call.reduction)) {
    fold_as(rows, call.pairs.targets, *densities, tile, running);
  } else {
    fold_as(rows, call.pairs.targets, std::get<GroupSums>(call.reduction), tile, running);
  }
}

/// SwapGains::Costs for a vector of queries at a time.
HWY_FLATTEN void add_swaps(const Rows& rows, const RowSet& targets, const SwapGains& swaps,
                           const Tile& tile, std::int64_t* HWY_RESTRICT gains,
                           std::int64_t* HWY_RESTRICT losses, std::int64_t stride) {
  const Doubles tag;
  const auto add_units = [](DoubleVec larger, DoubleVec smaller, std::int64_t* sums) HWY_ATTR {
    const auto units = hn::Sub(hn::BitCast(Longs{}, larger), hn::BitCast(Longs{}, smaller));
    hn::StoreU(hn::Add(hn::LoadU(Longs{}, sums), units), Longs{}, sums);
  };
  const DoubleVec rounder = hn::Set(tag, SwapGains::rounder);
  const std::int64_t count = tile.queries;
  for (std::int64_t t = 0; t < tile.targets; ++t) {
    const std::int64_t target = tile.first_target + t;
    const SwapGains::Costs costs = swaps.costs(target, rows.weight(targets[target]));
    const DoubleVec factor = hn::Set(tag, costs.factor);
    const DoubleVec now = hn::Set(tag, costs.now);
    const DoubleVec orphaned = hn::Set(tag, costs.orphaned);
    const double* const distances = tile.values + t * tile_queries;
    if (swaps.kept != nullptr) {
      std::copy_n(distances, SwapGains::few, swaps.kept + target * SwapGains::few);
    }
    std::int64_t* const lost = losses + (swaps.k > 0 ? swaps.owners[target] * stride : 0);
    for (std::int64_t q = 0; q < count; q += double_lanes) {
      const DoubleVec cost = hn::Add(hn::Mul(load_doubles(distances + q), factor), rounder);
      add_units(now, hn::Min(cost, now), gains + q);
      add_units(hn::Min(hn::Max(cost, now), orphaned), now, lost + q);
    }
  }
}

void add_both_ways(const Tile& tile, const double* HWY_RESTRICT query_weights,
                   const double* HWY_RESTRICT target_weights, double* HWY_RESTRICT query_sums,
                   double* HWY_RESTRICT target_sums) {
  constexpr int side = block_lanes<Doubles>;
  const Doubles tag;
  const std::int64_t count = tile.queries;
  for (std::int64_t t = 0; t < tile.targets; t += side) {
    DoubleVec weights[side];
    DoubleVec sums[side];
    for (int i = 0; i < side; ++i) {
      weights[i] = hn::Set(tag, t + i < tile.targets ? target_weights[t + i] : 0);
      sums[i] = hn::Zero(tag);
    }
    for (std::int64_t q = 0; q < count; q += double_lanes) {
      DoubleVec of_queries = load_doubles(query_sums + q);
      for (int i = 0; i < side; ++i) {
        const DoubleVec distances = load_doubles(tile.values + (t + i) * tile_queries + q);
        of_queries = hn::MulAdd(weights[i], distances, of_queries);
        sums[i] = hn::MulAdd(load_doubles(query_weights + q), distances, sums[i]);
      }
      hn::StoreU(of_queries, tag, query_sums + q);
    }
    double totals[side] = {};
    add_lane_sums(tag, sums, totals);
    for (int i = 0; i < side && t + i < tile.targets; ++i) target_sums[t + i] += totals[i];
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
