#include "kernels/cuda/apply_verdicts.hpp"

#include "kernels/cuda/row_mover.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 512;
constexpr int queue_items = 2 * warp_size;

// blockIdx.y is the set. Reads both labels of each row, and the values of the rows that move.
__global__ void __launch_bounds__(threads, 2)
    apply_verdicts_kernel(const __grid_constant__ PlainRows rows,
                          const __grid_constant__ Assign call,
                          const __grid_constant__ MoveSums sums, const std::int32_t* verdicts) {
  const std::int64_t set = blockIdx.y;
  if (is_idle(call, set)) return;
  const RowMover mover{rows, call, sums, set};
  __syncthreads();

  WarpQueue<Move> moves{shared_memory<Move>() + warp_in_block() * queue_items};
  const auto move_row = [&](bool active, const Move& move) {
    mover.move<distance_lanes>(active, move);
  };
  for_each_in_groups<1>(rows.n, [&](bool active, std::int64_t row) {
    std::int32_t& label = call.labels[set * rows.n + row];
    const int after = verdicts[set * rows.n + row];
    const int before = active ? label : after;
    const bool changed = after != no_label && after != before;
    if (changed) label = after;
    moves.push(changed, {static_cast<int>(row), 0, before, after});
    moves.drain<distance_lanes>(false, move_row);
  });
  moves.drain<distance_lanes>(true, move_row);
  __syncthreads();
  mover.flush();
}

}  // namespace

void apply_verdicts(const Device& device, const PlainRows& rows, const Assign& call,
                    const std::int32_t* verdicts) {
  SharedLayout shared;
  shared.take(std::int64_t{threads / warp_size} * queue_items * sizeof(Move));
  // A block's own sums pay only if it has more rows than there are clusters to flush.
  const bool has_rows = rows.n > 2 * call.centers.shape.k * device.multiprocessors();
  const MoveSums sums = MoveSums::take(shared, call, 1, has_rows ? device.max_shared_bytes() : 0);
  const dim3 grid(std::min(ceil_div(rows.n, threads),
                           device.resident_blocks(apply_verdicts_kernel, threads, shared.bytes())),
                  call.centers.shape.sets);
  launch(apply_verdicts_kernel, grid, threads, shared.bytes(), device.stream(), rows, call, sums,
         verdicts);
}

}  // namespace covey::cuda
