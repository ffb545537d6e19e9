#include "kernels/cuda/run_steps.hpp"

#include <type_traits>
#include <variant>

#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int block_threads = 256;
/// Up to this size, one block is done sooner than a further launch would be.
constexpr std::int64_t small_step = 8 * block_threads;

struct Batch {
  static constexpr int capacity = 6;
  Step steps[capacity];
  int count = 0;
};

__device__ __forceinline__ std::int64_t from_lane(std::int64_t count, int lane) {
  return __shfl_sync(whole_warp, count, lane);
}

__device__ __forceinline__ steps::CloseIteration::Moves from_lane(
    const steps::CloseIteration::Moves& moves, int lane) {
  return {__shfl_sync(whole_warp, moves.shift, lane), __shfl_sync(whole_warp, moves.gain, lane)};
}

/// `close_in_parts`, with a warp for each set.
template <class Closing>
__device__ __forceinline__ void close_by_warps(const Closing& step) {
  static_assert(steps::closing_parts == warp_size);
  for_each_in_groups<warp_size>(step.size(), [&](bool, std::int64_t set) {
    if (!step.lloyd.moves(set)) return;
    const auto part = step.part(set, lane_in_warp());
    auto total = from_lane(part, 0);
    for (int lane = 1; lane < warp_size; ++lane) total += from_lane(part, lane);
    if (lane_in_warp() == 0) step.close(set, total);
  });
}

template <class OneStep>
__device__ __forceinline__ void run_items(const OneStep& step) {
  if constexpr (std::is_same_v<OneStep, steps::CloseAssignment> ||
                std::is_same_v<OneStep, steps::CloseIteration>) {
    if (step.lloyd.centers.shape.k > warp_size) return close_by_warps(step);
  }
  const std::int64_t size = step.size();
  for (std::int64_t i = thread_in_grid(); i < size; i += threads_in_grid()) step(i);
}

/// Inlined side by side, the steps would need more registers than a thread has.
template <class OneStep>
__device__ __attribute__((noinline)) void call_step(const OneStep& step) {
  run_items(step);
}

/// std::visit goes through a table of host functions.
template <std::size_t Index = 0>
__device__ __forceinline__ void run_step(const Step& any) {
  if (const auto* step = std::get_if<Index>(&any)) {
    call_step(*step);
  } else if constexpr (Index + 1 < std::variant_size_v<StepVariant>) {
    run_step<Index + 1>(any);
  }
}

// One block, which may take all the registers that the code of every step needs.
__global__ void __launch_bounds__(block_threads, 1)
    steps_kernel(const __grid_constant__ Batch batch) {
  for (int i = 0; i < batch.count; ++i) {
    if (i > 0) __syncthreads();
    run_step(batch.steps[i]);
  }
}

template <class OneStep>
__global__ void large_step_kernel(const __grid_constant__ OneStep step) {
  run_items(step);
}

}  // namespace

void run_steps(const Device& device, std::span<const Step> steps) {
  Batch batch;
  std::int64_t largest = 0;
  const auto launch_batch = [&] {
    if (batch.count == 0) return;
    const auto threads = std::min<std::int64_t>(round_up(largest, 32), block_threads);
    launch(steps_kernel, 1, static_cast<int>(threads), 0, device.stream(), batch);
    batch.count = 0;
    largest = 0;
  };
  const auto launch_alone = [&]<class OneStep>(const OneStep& step) {
    // Its items may each be a long loop, so they are spread thinly.
    constexpr int threads = 128;
    launch(large_step_kernel<OneStep>, device.blocks_for(step.size(), threads), threads, 0,
           device.stream(), step);
  };
  for (const Step& step : steps) {
    const std::int64_t size = std::visit([](const auto& chosen) { return chosen.size(); }, step);
    if (size == 0) continue;
    if (size > small_step || batch.count == Batch::capacity) launch_batch();
    if (size > small_step) {
      std::visit(launch_alone, step);
      continue;
    }
    batch.steps[batch.count++] = step;
    largest = std::max(largest, size);
  }
  launch_batch();
}

}  // namespace covey::cuda
