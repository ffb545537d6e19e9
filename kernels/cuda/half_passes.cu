#include "kernels/cuda/half_passes.hpp"

#include <cmath>
#include <type_traits>

#include "kernels/cuda/half_products.cuh"
#include "kernels/cuda/row_mover.cuh"

namespace covey::cuda {
namespace {

constexpr float widen = 1 + 0x1p-8F;

/// Twice the most that the score of a centre no longer than `reach` can err by; infinite if that or
/// the row is out of float16's range. See docs/gpu.md.
__device__ __forceinline__ float score_margin(Norms row, float reach, Norms largest, int steps) {
  const auto features = static_cast<float>(steps * step_features);
  if (!(fmaxf(reach, row.length) < max_half_length)) return HUGE_VALF;
  const float residual = fminf(
      largest.residual, fmaf(reach, 0x1p-11F * widen, sqrtf(features) * (least_half * widen)));
  const float rounded_row = row.length + row.residual;
  const float inputs = fmaf(rounded_row, residual, row.residual * reach);
  const float terms = fmaf(rounded_row, reach + residual, reach * reach / 2);
  const float span = row.length + reach;
  const float error = fmaf(terms, (features + 32) * 0x1p-22F, inputs) + span * span * 0x1p-40F;
  return fmaf(error, 2 * widen, 0x1p-30F);
}

struct Ranking {
  float best = HUGE_VALF;
  float second = HUGE_VALF;
  /// A group while scores are offered, and then the best centre.
  int where = 0;

  __device__ __forceinline__ void offer(float score) {
    second = fminf(second, fmaxf(best, score));
    best = fminf(best, score);
  }

  /// Gives this lane the ranking of `low` or of `high` over itself and the lane `apart` from it.
  __device__ static __forceinline__ Ranking exchange(Ranking low, Ranking high, int apart) {
    const bool keeps_high = (lane_in_warp() & apart) != 0;
    Ranking kept = keeps_high ? high : low;
    const Ranking given = keeps_high ? low : high;
    const float best = __shfl_xor_sync(whole_warp, given.best, apart);
    const int where = __shfl_xor_sync(whole_warp, given.where, apart);
    if (best < kept.best) kept.where = where;
    kept.offer(best);
    kept.second = fminf(kept.second, __shfl_xor_sync(whole_warp, given.second, apart));
    return kept;
  }
};

/// How much farther than the best centre every other lies at least, given the margin of them all.
__device__ __forceinline__ float slack_of(const Ranking& ranking, Norms row, float margin) {
  const float gap = 2 * fminf(ranking.second - ranking.best - margin, 0x1p60F);
  if (!(gap > 0)) return 0;
  const float near = fmaxf(fmaf(row.length, row.length, fmaf(2, ranking.best, margin)), 0);
  return gap / ((sqrtf(near + gap) + sqrtf(near)) * widen);
}

/// Keeps each row's two least scores, with the place in the group in their lowest bits.
class TwoLeast {
 public:
  __device__ __forceinline__ void offer(const Scores& scores, int piece) {
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      if (piece == 0) before_[slot] = slots_[slot].best;
#pragma unroll
      for (int c = 0; c < center_slots; ++c) {
        const unsigned bits = __float_as_uint(scores.at(slot, c));
        slots_[slot].offer(
            __uint_as_float(with_low_bits(bits, place_bits_, piece * center_slots + c)));
      }
    }
  }

  __device__ __forceinline__ void close_group(int group) {
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      Ranking& ranking = slots_[slot];
      if (__float_as_uint(ranking.best) != __float_as_uint(before_[slot])) ranking.where = group;
    }
  }

  /// Of the row that this lane owns. The whole warp calls it.
  __device__ __forceinline__ Ranking finish() {
#pragma unroll
    for (Ranking& ranking : slots_) {
      ranking.where =
          center_at(ranking.where, static_cast<int>(__float_as_uint(ranking.best) & place_bits_));
    }
    const Ranking low = Ranking::exchange(slots_[0], slots_[1], 1);
    return Ranking::exchange(low, Ranking::exchange(slots_[2], slots_[3], 1), 2);
  }

 private:
  unsigned place_bits_ = in_register(group_pieces * center_slots - 1);
  Ranking slots_[row_slots];
  float before_[row_slots] = {};
};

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

__device__ __forceinline__ Operands operands_of(const HalfPasses& passes, std::int64_t set, int row,
                                                bool warp_has_rows) {
  const HalfCenters& centers = passes.half_centers;
  const std::int64_t first = set * centers.padded_k;
  return {.rows = passes.half_rows,
          .row = row,
          .warp_has_rows = warp_has_rows,
          .centers = centers.values + first / piece_centers * passes.half_rows.steps * warp_size,
          .biases = centers.biases + first,
          .k = static_cast<int>(passes.call.centers.shape.k)};
}

/// The rows of a block that screens `count` of them. Half a block has one warp for each of a
/// multiprocessor's four tensor cores, which is quicker as long as each gets a multiprocessor.
COVEY_HD int tile_rows(std::int64_t count, int multiprocessors_a_set) {
  constexpr int half = product_threads / 2;
  return count <= std::int64_t{half} * multiprocessors_a_set ? half : product_threads;
}

// Labels each row whose least score stands alone, and lists the others as open.
// Work:  a block takes a tile of rows and one set; neighbouring blocks share the rows.
// Exact: a label stands only if the second score is more than `score_margin` above the first.
// Cost:  reads the float16 rows and 8 bytes a row, and writes 8. Four instructions a score beside
// the products.
template <class Product>
__global__ void __launch_bounds__(product_threads, Product::blocks_per_multiprocessor)
    half_screen_kernel(const __grid_constant__ HalfPasses passes, int multiprocessors_a_set) {
  const auto sets = static_cast<unsigned>(passes.call.centers.shape.sets);
  const std::int64_t set = blockIdx.x % sets;
  if (is_idle(passes.call, set)) return;
  const std::int64_t n = passes.rows.n;
  const RowBounds& bounds = passes.bounds;
  const bool is_listed = bounds.slacks != nullptr && bounds.is_listed[set] != 0;
  const int count = is_listed ? bounds.pending.counts[set] : static_cast<int>(n);
  const int tile = tile_rows(count, multiprocessors_a_set);
  const int first = static_cast<int>(blockIdx.x / sets) * tile;
  if (first >= count) return;
  const int end = smaller(first + tile, count);
  const int warp_first = first + warp_in_block() * warp_size;
  const bool has_row = warp_first + owned_row() < end;
  const int place = smaller(warp_first + owned_row(), end - 1);
  const int row = is_listed ? bounds.pending.rows[set * n + place] : place;

  TwoLeast least;
  Product::run(operands_of(passes, set, row, warp_first < end), shared_memory<uint4>(), least);
  const Ranking ranking = least.finish();

  const HalfCenters& centers = passes.half_centers;
  const Norms norms = passes.half_rows.norms[row];
  const Norms largest = centers.largest[set];
  const int steps = passes.half_rows.steps;
  // A centre farther out than this cannot be nearer than the chosen one.
  const float chosen_length = centers.lengths[set * centers.padded_k + ranking.where];
  const float reach = fminf(largest.length, fmaf(2, norms.length, chosen_length) * widen);
  const float limit = ranking.best + score_margin(norms, reach, largest, steps);
  const bool is_open = ranking.second <= limit;
  if (has_row && bounds.slacks != nullptr) {
    const float margin = score_margin(norms, largest.length, largest, steps);
    bounds.slacks[set * n + row] = is_open ? 0 : slack_of(ranking, norms, margin);
  }
  // A faulty card may choose padding, and must live to fail its check.
  const int label = smaller(ranking.where, static_cast<int>(passes.call.centers.shape.k) - 1);
  if (has_row) passes.verdicts[set * n + row] = label;
  append(has_row && is_open, OpenRow{row, limit}, passes.open + set * n, passes.open_counts + set);
}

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
  const auto multiprocessors_a_set = static_cast<int>(device.multiprocessors() / sets);
  // Enough for any number of listed rows.
  const std::int64_t tiles =
      std::max(ceil_div(n, product_threads),
               std::min<std::int64_t>(ceil_div(n, product_threads / 2), multiprocessors_a_set));
  launch(half_screen_kernel<Product>, static_cast<unsigned>(tiles * sets), product_threads,
         Product::shared_vectors * sizeof(uint4), device.stream(), passes, multiprocessors_a_set);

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
