#include "kernels/cuda/half_passes.hpp"

#include <cmath>
#include <type_traits>

#include "kernels/cuda/half_screen.cuh"
#include "kernels/cuda/row_mover.cuh"

namespace covey::cuda {
namespace {

/// Measures exactly each centre that scores within its row's limit.
class Refiner {
 public:
  static constexpr int queue_items = 2 * warp_size;

  /// The whole warp makes one, for the set blockIdx.y.
  __device__ Refiner(const HalfPasses& passes, OpenRow open, int* queue)
      : rows_(passes.rows),
        centers_(passes.call.centers),
        open_(open),
        // Past this many, screening all centres in float32 is the cheaper way.
        allowance_(8 + static_cast<int>(passes.call.centers.shape.k) / 16),
        pairs_(queue) {}

  __device__ __forceinline__ void offer(const Scores& scores, int piece) {
    const float own = allowance_ >= 0 && open_.limit < HUGE_VALF ? open_.limit : -HUGE_VALF;
    unsigned found = 0;
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      const float limit = __shfl_sync(whole_warp, own, owner_of_slot(slot));
#pragma unroll
      for (int c = 0; c < center_slots; ++c) {
        if (scores.at(slot, c) <= limit) found |= 1U << (c * row_slots + slot);
      }
    }
    within_ |= std::uint64_t{found} << piece * center_slots * row_slots;
  }

  __device__ __forceinline__ void close_group(int group) {
    for (; __any_sync(whole_warp, within_ != 0); within_ &= within_ - 1) {
      const int bit = larger(__ffsll(static_cast<long long>(within_)) - 1, 0);
      const int center =
          smaller(center_at(group, bit / row_slots), static_cast<int>(centers_.shape.k) - 1);
      pairs_.push(within_ != 0, center * warp_size + owner_of_slot(bit % row_slots));
      measure_pairs(false);
    }
  }

  /// The label of the row that this lane owns, or `no_label`. The whole warp calls it.
  __device__ __forceinline__ int finish() {
    measure_pairs(true);
    const bool found = nearest_.distance < HUGE_VAL;
    return allowance_ >= 0 && found ? nearest_.center : no_label;
  }

 private:
  __device__ __forceinline__ void measure_pairs(bool to_the_end) {
    // A queue's idle lanes repeat its last pair, which changes no label.
    pairs_.drain<distance_lanes>(to_the_end, [&](bool /*active*/, int pair) {
      const int row = __shfl_sync(whole_warp, open_.row, pair % warp_size);
      const double distance = exact_distance<distance_lanes>(
          rows_[row], centers_.at(blockIdx.y, pair / warp_size), rows_.d);
#pragma unroll
      for (int lane = 0; lane < warp_size; lane += distance_lanes) {
        const int measured = __shfl_sync(whole_warp, pair, lane);
        const double result = __shfl_sync(whole_warp, distance, lane);
        if (measured % warp_size != lane_in_warp()) continue;
        nearest_.offer(result, measured / warp_size);
        --allowance_;
      }
    });
  }

  const PlainRows& rows_;
  const Centers& centers_;
  OpenRow open_;
  int allowance_;
  /// centre x 32 + the lane that owns the row.
  WarpQueue<int> pairs_;
  std::uint64_t within_ = 0;
  Nearest nearest_;
};

// Scores the open rows again, and decides among the centres within each one's limit in float64.
// Work: a warp measures four pairs at a time, so few rows are spread over all the grid's warps.
template <class Product>
__global__ void __launch_bounds__(product_threads, 1)
    half_refine_kernel(const __grid_constant__ HalfPasses passes) {
  const std::int64_t set = blockIdx.y;
  const std::int64_t first_of_set = set * passes.rows.n;
  const auto count = static_cast<unsigned>(passes.open_counts[set]);
  int* queue = reinterpret_cast<int*>(shared_memory<uint4>() + Product::shared_vectors) +
               warp_in_block() * Refiner::queue_items;
  constexpr unsigned least_rows = 4;
  const unsigned warps = gridDim.x * product_warps;
  const unsigned rows_a_warp =
      smaller<unsigned>(larger((count + warps - 1) / warps, least_rows), warp_size);
  for (unsigned first = blockIdx.x * product_warps * rows_a_warp; first < count;
       first += warps * rows_a_warp) {
    const unsigned warp_first = first + warp_in_block() * rows_a_warp;
    const unsigned end = smaller(warp_first + rows_a_warp, count);
    const bool has_row = warp_first + owned_row() < end;
    OpenRow open = passes.open[first_of_set + smaller(warp_first + owned_row(), end - 1)];
    if (!has_row) open.limit = HUGE_VALF;
    Refiner refiner{passes, open, queue};
    Product::run(operands_of(passes, set, open.row, warp_first < end), shared_memory<uint4>(),
                 refiner);
    const int label = refiner.finish();
    if (has_row) passes.verdicts[first_of_set + open.row] = label;
    append(has_row && label == no_label, open.row, passes.hard.rows + first_of_set,
           passes.hard.counts + set);
    __syncthreads();
  }
}

constexpr int queue_bytes = product_warps * Refiner::queue_items * sizeof(int);

template <class Product, class Refining = Product>
void run_with(const Device& device, const HalfPasses& passes) {
  static_assert(Product::shared_vectors <= StreamedProduct::shared_vectors);
  const std::int64_t sets = passes.call.centers.shape.sets;
  const std::int64_t n = passes.rows.n;
  if (passes.multiplier == Multiplier::warps) {
    launch_screen<Product>(device, passes);
  } else {
    screen_by_warpgroups(device, passes);
  }

  constexpr int refining_bytes = Refining::shared_vectors * sizeof(uint4) + queue_bytes;
  const std::int64_t resident =
      device.resident_blocks(half_refine_kernel<Refining>, product_threads, refining_bytes);
  const dim3 grid(std::min(ceil_div(n, warp_size), ceil_div(resident, sets)), sets);
  launch(half_refine_kernel<Refining>, grid, product_threads, refining_bytes, device.stream(),
         passes);
}

template <int Steps = 1>
void run_for_width(const Device& device, const HalfPasses& passes) {
  if constexpr (Steps > max_resident_steps) {
    run_with<StreamedProduct>(device, passes);
  } else if (passes.half_rows.steps == Steps) {
    // The longest resident rows leave the refiner too few registers.
    using Resident = ResidentProduct<Steps>;
    using Refining = std::conditional_t<Steps == max_resident_steps, StreamedProduct, Resident>;
    run_with<Resident, Refining>(device, passes);
  } else {
    run_for_width<2 * Steps>(device, passes);
  }
}

}  // namespace

int half_pass_shared_bytes() {
  return StreamedProduct::shared_vectors * sizeof(uint4) + queue_bytes;
}

void run_half_passes(const Device& device, const HalfPasses& passes) {
  run_for_width(device, passes);
}

}  // namespace covey::cuda
