#include "kernels/cuda/float_screen.hpp"
#include "kernels/cuda/row_mover.cuh"
#include "kernels/cuda/tile_launch.cuh"

namespace covey::cuda {
namespace {

/// The two least distances, as keys: their bits, with the place in the chunk in the lowest three.
struct TwoNearest {
  unsigned place_bits = in_register(chunk_centers - 1);
  unsigned best = same_bits<unsigned>(far_distance);
  unsigned second = best;
  int best_chunk = 0;

  __device__ __forceinline__ void offer(const float (&distances)[chunk_centers], int chunk) {
    const unsigned before = best;
#pragma unroll
    for (unsigned c = 0; c < chunk_centers; c += 2) {
      const unsigned even = with_low_bits(__float_as_uint(distances[c]), place_bits, c);
      const unsigned odd = with_low_bits(__float_as_uint(distances[c + 1]), place_bits, c + 1);
      const unsigned least = smaller(even, odd);
      second = smaller(smaller(second, larger(even, odd)), larger(best, least));
      best = smaller(best, least);
    }
    if (best != before) best_chunk = chunk;
  }

  /// `no_label` if the screen cannot tell.
  __device__ __forceinline__ int label(float length, int d) const {
    return is_clearly_nearer(__uint_as_float(best), __uint_as_float(second), length, d)
               ? best_chunk * chunk_centers + static_cast<int>(best & place_bits)
               : no_label;
  }
};

/// Labels the tile's rows for one of the block's sets.
template <TileKind Kind>
__device__ __forceinline__ void label_tile(const TilePlan& plan, RowTile<Kind>& tile, int set,
                                           int (&labels)[rows_per_lane(Kind)]) {
  constexpr int per_lane = rows_per_lane(Kind);
  TwoNearest nearest[per_lane];
  for (int chunk = 0; chunk < tile.chunks(); ++chunk) {
    typename RowTile<Kind>::Distances distances;
    tile.measure(set, chunk, distances);
#pragma unroll
    for (int r = 0; r < per_lane; ++r) nearest[r].offer(distances[r], chunk);
  }

  unsigned open = 0;
#pragma unroll
  for (int r = 0; r < per_lane; ++r) {
    labels[r] = nearest[r].label(tile.length(r), plan.rows.d);
    if (labels[r] == no_label && tile.has_row(r)) open |= 1U << r;
  }
  while (const unsigned votes = __ballot_sync(whole_warp, open != 0)) {
    const int owner = __ffs(static_cast<int>(votes)) - 1;
    const int first_open = __ffs(static_cast<int>(open)) - 1;
    const int label = label_exactly(plan.rows[__shfl_sync(whole_warp, tile.row(first_open), owner)],
                                    plan.centers.at(plan.first_set() + set, 0),
                                    static_cast<int>(plan.centers.shape.k), plan.rows.d);
    if (lane_in_warp() != owner) continue;
    open &= open - 1;
#pragma unroll
    for (int r = 0; r < per_lane; ++r) labels[r] = r == first_open ? label : labels[r];
  }
}

// The whole of Assign in one pass over the rows.
// Work:  a warp takes a tile of rows for each of its block's sets, and queues the rows that move.
// Exact: the screen's label stands only if `is_clearly_nearer`; sums are integers.
// Cost:  reads each row once for a group of sets and each label once; a row that moves is read
//        again. Two float32 instructions for each row, centre and feature.
template <TileKind Kind>
__global__ void __launch_bounds__(max_tile_threads, 2)
    fused_assign_kernel(const __grid_constant__ TilePlan plan, const __grid_constant__ Assign call,
                        const __grid_constant__ MoveSums sums, int idle_offset) {
  constexpr int per_lane = rows_per_lane(Kind);
  const std::int64_t first_set = plan.first_set();
  const int sets = plan.sets();
  if (plan.first_row<Kind>(0) >= plan.row_count<Kind>()) return;
  auto* idle = shared_at<int>(idle_offset);
  bool has_work = false;
  for (int set = thread_in_block(); set < sets; set += threads_in_block()) {
    idle[set] = is_idle(call, first_set + set) ? 1 : 0;
    has_work = has_work || idle[set] == 0;
  }
  if (__syncthreads_or(has_work ? 1 : 0) == 0) return;

  RowTile<Kind> tile{plan};
  const RowMover mover{plan.rows, call, sums, first_set};
  __syncthreads();

  auto moves = tile.template make_queue<Move>();
  const auto move_row = [&](bool active, const Move& move) {
    mover.move<lanes_per_row(Kind)>(active, move);
  };
  tile.for_each([&] {
    for (int set = 0; set < sets; ++set) {
      if (idle[set] != 0) continue;
      std::int32_t* labels = call.labels + (first_set + set) * plan.rows.n;
      int before[per_lane];
#pragma unroll
      for (int r = 0; r < per_lane; ++r) {
        before[r] = keeps_sums(call) && tile.has_row(r) ? labels[tile.row(r)] : no_label;
      }
      int after[per_lane];
      label_tile(plan, tile, set, after);
#pragma unroll
      for (int r = 0; r < per_lane; ++r) {
        const bool changed = tile.has_row(r) && after[r] != before[r];
        if (changed) labels[tile.row(r)] = after[r];
        moves.push(changed && keeps_sums(call), {tile.row(r), set, before[r], after[r]});
      }
      moves.template drain<lanes_per_row(Kind)>(false, move_row);
    }
  });
  moves.template drain<lanes_per_row(Kind)>(true, move_row);
  __syncthreads();
  mover.flush();
}

}  // namespace

void FloatScreen::assign(const Assign& call, const RowList& only) {
  const std::int64_t sum_words =
      keeps_sums(call) ? MoveSums::tally_words + MoveSums::cluster_words(call) : 0;
  TileLaunch tiles = prepare(call.centers, 4 + 8 * sum_words, only);
  const std::int64_t sets = tiles.plan.sets_per_group;
  const int idle_offset = tiles.shared.take(4 * sets);
  const MoveSums sums = MoveSums::take(tiles.shared, call, sets, tiles.shared_limit);
  tiles.run(device_, fused_assign_kernel<TileKind::narrow>, fused_assign_kernel<TileKind::wide>,
            fused_assign_kernel<TileKind::many_centers>, call, sums, idle_offset);
}

}  // namespace covey::cuda
