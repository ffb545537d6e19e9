#include "kernels/cuda/run_steps.hpp"

#include <variant>

#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int block_threads = 512;
/// Up to this size, one block is done sooner than a further launch would be.
constexpr std::int64_t small_step = 4 * block_threads;

struct Batch {
  static constexpr int capacity = 6;
  Step steps[capacity];
  int count = 0;
};

/// std::visit goes through a table of host functions.
template <std::size_t Index = 0>
__device__ __forceinline__ void run_step(const Step& any) {
  if (const auto* step = std::get_if<Index>(&any)) {
    const std::int64_t size = step->size();
    for (std::int64_t i = thread_in_grid(); i < size; i += threads_in_grid()) (*step)(i);
  } else if constexpr (Index + 1 < std::variant_size_v<Step>) {
    run_step<Index + 1>(any);
  }
}

// A batch of several steps must run in one block.
__global__ void __launch_bounds__(block_threads) steps_kernel(const __grid_constant__ Batch batch) {
  for (int i = 0; i < batch.count; ++i) {
    if (i > 0) __syncthreads();
    run_step(batch.steps[i]);
  }
}

}  // namespace

void run_steps(const Device& device, std::span<const Step> steps) {
  Batch batch;
  std::int64_t largest = 0;
  const auto launch_batch = [&] {
    if (batch.count == 0) return;
    // A large step's items may each be a long loop, so they are spread thinly.
    const int threads = static_cast<int>(
        largest > small_step ? 128 : std::min<std::int64_t>(round_up(largest, 32), block_threads));
    launch(steps_kernel, largest > small_step ? device.blocks_for(largest, threads) : 1, threads, 0,
           device.stream(), batch);
    batch.count = 0;
    largest = 0;
  };
  for (const Step& step : steps) {
    const std::int64_t size = std::visit([](const auto& chosen) { return chosen.size(); }, step);
    if (size == 0) continue;
    if (std::max(size, largest) > small_step || batch.count == Batch::capacity) launch_batch();
    batch.steps[batch.count++] = step;
    largest = std::max(largest, size);
  }
  launch_batch();
}

}  // namespace covey::cuda
