#include "kernels/cuda/float_screen.hpp"
#include "kernels/cuda/tile_launch.cuh"
#include "kernels/steps/mass.hpp"

namespace covey::cuda {
namespace {

/// A candidate that the screen could not rule out for a row.
struct Trial {
  int row;
  /// Counted from the block's first set.
  int set;
  int candidate;
};

/// Bit 8 r + c is set unless the lane's row r is clearly no nearer to the chunk's candidate c than
/// `nearest`, which is in the frame.
template <TileKind Kind>
__device__ __forceinline__ unsigned screen_chunk(const TilePlan& plan, RowTile<Kind>& tile, int set,
                                                 int chunk,
                                                 const float (&nearest)[rows_per_lane(Kind)]) {
  typename RowTile<Kind>::Distances distances;
  tile.measure(set, chunk, distances);
  const int present =
      smaller(static_cast<int>(plan.centers.shape.k) - chunk * chunk_centers, chunk_centers);
  unsigned open = 0;
#pragma unroll
  for (int r = 0; r < rows_per_lane(Kind); ++r) {
    unsigned ruled_out = 0;
#pragma unroll
    for (int c = 0; c < chunk_centers; ++c) {
      const float distance = fminf(distances[r][c], far_distance);
      if (is_clearly_nearer(nearest[r], distance, tile.length(r), plan.rows.d))
        ruled_out |= 1U << c;
    }
    if (tile.has_row(r)) open |= (~ruled_out & ((1U << present) - 1)) << (r * chunk_centers);
  }
  return open;
}

// TryCandidates; `gains` must be zero.
// Exact: the screen only drops candidates that are certainly no closer.
// Cost:  reads each row once for a group of sets, and again for each candidate that is closer.
template <TileKind Kind>
__global__ void __launch_bounds__(max_tile_threads, 2)
    try_candidates_kernel(const __grid_constant__ TilePlan plan,
                          const __grid_constant__ TryCandidates call, BlockSums gains) {
  constexpr int per_lane = rows_per_lane(Kind);
  constexpr int lanes = lanes_per_row(Kind);
  const PlainRows& rows = plan.rows;
  const std::int64_t first_set = plan.first_set();
  const auto k = static_cast<int>(call.candidates.shape.k);
  RowTile<Kind> tile{plan};
  gains.clear();
  __syncthreads();

  auto trials = tile.template make_queue<Trial>();
  const auto settle = [&](bool active, const Trial& trial) {
    const std::int64_t set = first_set + trial.set;
    const double nearest = call.nearest[set * rows.n + trial.row];
    const double distance =
        exact_distance<lanes>(rows[trial.row], call.candidates.at(set, trial.candidate), rows.d);
    if (!active || lane_in_warp() % lanes != 0 || distance >= nearest) return;
    atomicOr(&call.closer[set * rows.n + trial.row], 1U << trial.candidate);
    const MassScale scale{call.peaks[set]};
    const double weight = rows.weight(trial.row);
    gains.add(trial.set * k + trial.candidate,
              scale.mass(weight * nearest) - scale.mass(weight * distance));
  };
  tile.for_each([&] {
    for (int set = 0; set < plan.sets(); ++set) {
      float nearest[per_lane] = {};
#pragma unroll
      for (int r = 0; r < per_lane; ++r) {
        if (!tile.has_row(r)) continue;
        const std::int64_t i = (first_set + set) * rows.n + tile.row(r);
        nearest[r] = static_cast<float>(call.nearest[i] * (plan.frame.scale * plan.frame.scale));
        call.closer[i] = 0;
      }
      for (int chunk = 0; chunk < tile.chunks(); ++chunk) {
        unsigned open = screen_chunk(plan, tile, set, chunk, nearest);
        for (; __any_sync(whole_warp, open != 0); open &= open - 1) {
          const int bit = __ffs(static_cast<int>(open)) - 1;
          trials.push(open != 0, {tile.row(bit / chunk_centers), set,
                                  chunk * chunk_centers + bit % chunk_centers});
          trials.template drain<lanes>(false, settle);
        }
      }
    }
  });
  trials.template drain<lanes>(true, settle);
  __syncthreads();
  gains.flush_to(call.gains + first_set * k);
}

}  // namespace

void FloatScreen::try_candidates(const TryCandidates& call) {
  const Shape& shape = call.candidates.shape;
  device_.fill(call.gains, 0, 8 * shape.centers());
  TileLaunch tiles = prepare(call.candidates, 8 * shape.k);
  const BlockSums gains = BlockSums::take(tiles.shared, tiles.plan.sets_per_group * shape.k);
  tiles.run(device_, try_candidates_kernel<TileKind::narrow>, try_candidates_kernel<TileKind::wide>,
            try_candidates_kernel<TileKind::many_centers>, call, gains);
}

}  // namespace covey::cuda
