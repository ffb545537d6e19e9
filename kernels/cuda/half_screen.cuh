// The tensor screen's first kernel, for any way of multiplying.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/cuda/half_passes.hpp"
#include "kernels/cuda/half_products.cuh"
#include "kernels/cuda/shared_memory.cuh"

namespace covey::cuda {

inline constexpr float margin_widening = 1 + 0x1p-8F;

/// Twice the most that the score of a centre no longer than `reach` can err by; infinite if that or
/// the row is out of float16's range. See docs/gpu.md.
__device__ __forceinline__ float score_margin(Norms row, float reach, Norms largest, int steps) {
  const auto features = static_cast<float>(steps * step_features);
  if (!(fmaxf(reach, row.length) < max_half_length)) return HUGE_VALF;
  const float residual = fminf(
      largest.residual,
      fmaf(reach, 0x1p-11F * margin_widening, sqrtf(features) * (least_half * margin_widening)));
  const float rounded_row = row.length + row.residual;
  const float inputs = fmaf(rounded_row, residual, row.residual * reach);
  const float terms = fmaf(rounded_row, reach + residual, reach * reach / 2);
  const float span = row.length + reach;
  const float error = fmaf(terms, (features + 32) * 0x1p-22F, inputs) + span * span * 0x1p-40F;
  return fmaf(error, 2 * margin_widening, 0x1p-30F);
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
  return gap / ((sqrtf(near + gap) + sqrtf(near)) * margin_widening);
}

/// Keeps each row's two least scores, with the place in the group in their lowest bits.
class TwoLeast {
 public:
  template <class PieceScores>
  __device__ __forceinline__ void offer(const PieceScores& scores, int piece) {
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

__device__ __forceinline__ Operands operands_of(const HalfPasses& passes, std::int64_t set, int row,
                                                bool team_has_rows) {
  const HalfCenters& centers = passes.half_centers;
  const std::int64_t first = set * centers.padded_k;
  return {.rows = passes.half_rows,
          .row = row,
          .team_has_rows = team_has_rows,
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

  // The vote shows the compiler that whole warps branch on this.
  const int team_first = first + thread_in_block() / Product::team_threads * Product::team_threads;
  const bool team_has_rows = __any_sync(whole_warp, team_first < end) != 0;

  TwoLeast least;
  Product::run(operands_of(passes, set, row, team_has_rows), shared_memory<uint4>(), least);
  const Ranking ranking = least.finish();

  const HalfCenters& centers = passes.half_centers;
  const Norms norms = passes.half_rows.norms[row];
  const Norms largest = centers.largest[set];
  const int steps = passes.half_rows.steps;
  // A centre farther out than this cannot be nearer than the chosen one.
  const float chosen_length = centers.lengths[set * centers.padded_k + ranking.where];
  const float reach = fminf(largest.length, fmaf(2, norms.length, chosen_length) * margin_widening);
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

template <class Product>
void launch_screen(const Device& device, const HalfPasses& passes) {
  const std::int64_t sets = passes.call.centers.shape.sets;
  const std::int64_t n = passes.rows.n;
  const auto multiprocessors_a_set = passes.multiplier == Multiplier::paired_warpgroups
                                         ? 0
                                         : static_cast<int>(device.multiprocessors() / sets);
  // Enough for any number of listed rows.
  const std::int64_t tiles =
      std::max(ceil_div(n, product_threads),
               std::min<std::int64_t>(ceil_div(n, product_threads / 2), multiprocessors_a_set));
  launch(half_screen_kernel<Product>, static_cast<unsigned>(tiles * sets), product_threads,
         Product::shared_vectors * sizeof(uint4), device.stream(), passes, multiprocessors_a_set);
}

}  // namespace covey::cuda
