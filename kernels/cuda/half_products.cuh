// The matrix product of the tensor-core screen. Each warp owns 32 rows, and the block passes one
// set's centres through shared memory. Scores are handed to a visitor and never stored:
//   visitor.offer(scores, piece) for the pieces of a group, counted from 0, and then
//   visitor.close_group(group).
#pragma once

#include <cstdint>

#include "kernels/cuda/half_layout.hpp"
#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/warp.cuh"

namespace covey::cuda {

inline constexpr int product_threads = 256;
inline constexpr int product_warps = product_threads / warp_size;
inline constexpr int group_pieces = 4;
inline constexpr int group_centers = group_pieces * piece_centers;

/// Lanes 4 g to 4 g + 3 share four rows, g + 8 slot, and each has four of a piece's centres.
inline constexpr int quad_lanes = 4;
inline constexpr int row_slots = 4;
inline constexpr int center_slots = 4;

/// The lane that speaks for the row in one of this lane's slots: each lane does for one.
__device__ __forceinline__ int owner_of_slot(int slot) {
  return lane_in_warp() / quad_lanes * quad_lanes + slot;
}

/// Which of the warp's rows that is.
__device__ __forceinline__ int owned_row() {
  return lane_in_warp() % quad_lanes * 8 + lane_in_warp() / quad_lanes;
}

/// The centre of this lane at `place`, which is piece x center_slots + slot.
__device__ __forceinline__ int center_at(int group, int place) {
  return group * group_centers + place / 2 * 8 + lane_in_warp() % quad_lanes * 2 + place % 2;
}

/// One step of a warp's rows, as two A operands.
struct RowFragment {
  std::uint32_t operand[2][4];

  __device__ __forceinline__ void set(int slot, uint2 quad) {
    operand[slot / 2][slot % 2] = quad.x;
    operand[slot / 2][slot % 2 + 2] = quad.y;
  }
};

/// bias - row . centre, for a warp's rows and one piece.
class Scores {
 public:
  __device__ __forceinline__ void start(const float* piece_biases) {
#pragma unroll
    for (int n = 0; n < 2; ++n) {
      const float2 bias =
          reinterpret_cast<const float2*>(piece_biases)[n * 4 + lane_in_warp() % quad_lanes];
#pragma unroll
      for (auto& sums : sums_) {
        sums[n][0] = sums[n][2] = bias.x;
        sums[n][1] = sums[n][3] = bias.y;
      }
    }
  }

  /// `centers` is one step of the piece, in shared memory.
  __device__ __forceinline__ void add_step(const RowFragment& rows, const uint4* centers) {
    std::uint32_t loaded[4];
    ldmatrix_x4(loaded, centers + lane_in_warp());
#pragma unroll
    for (int n = 0; n < 2; ++n) {
      const std::uint32_t operand[2] = {loaded[2 * n], loaded[2 * n + 1]};
#pragma unroll
      for (int m = 0; m < 2; ++m) mma_m16n8k16(sums_[m][n], rows.operand[m], operand);
    }
  }

  __device__ __forceinline__ float at(int row_slot, int center_slot) const {
    return sums_[row_slot / 2][center_slot / 2][row_slot % 2 * 2 + center_slot % 2];
  }

 private:
  float sums_[2][2][4];
};

/// What one block multiplies. `row` is the number of the row that this lane owns.
struct Operands {
  HalfRows rows;
  int row;
  /// A warp with none only helps to fetch the centres.
  bool warp_has_rows;
  const uint4* centers;
  const float* biases;
  int k;
};

/// Runs consume(item, stage) for each item below `count`, with the copies that fetch(stage) starts
/// for it in place, and those of the next items under way. The whole block calls it.
template <int Stages, class Fetch, class Consume>
__device__ __forceinline__ void run_pipeline(int count, Fetch fetch, Consume consume) {
#pragma unroll
  for (int item = 0; item < Stages - 1; ++item) {
    if (item < count) fetch(item);
    cp_async_commit();
  }
  int free_stage = Stages - 1;
  for (int item = 0; item < count; ++item) {
    cp_async_wait<Stages - 2>();
    __syncthreads();
    if (item + Stages - 1 < count) fetch(free_stage);
    cp_async_commit();
    free_stage = free_stage + 1 < Stages ? free_stage + 1 : 0;
    consume(item, free_stage);
  }
}

/// For rows of `Steps` steps, which stay in registers. A stage is one group and its biases.
template <int Steps>
struct ResidentProduct {
  static constexpr int stages = Steps < max_resident_steps ? 3 : 2;
  static constexpr int piece_vectors = Steps * warp_size;
  static constexpr int group_vectors = group_pieces * piece_vectors;
  static constexpr int bias_vectors = group_centers / 4;
  static constexpr int stage_vectors = group_vectors + bias_vectors;
  static constexpr int shared_vectors = stages * stage_vectors;
  static constexpr int blocks_per_multiprocessor = Steps < 8 ? 2 : 1;
  /// The longest rows leave too few registers for the loads of a whole group.
  static constexpr int unrolled_pieces = Steps < max_resident_steps ? group_pieces : 2;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    RowFragment rows[Steps];
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      const uint2* quads = in.rows.row(__shfl_sync(whole_warp, in.row, owner_of_slot(slot))) +
                           lane_in_warp() % quad_lanes;
#pragma unroll
      for (int step = 0; step < Steps; ++step) rows[step].set(slot, quads[step * quad_lanes]);
    }

    const uint4* centers = in.centers + thread_in_block();
    const float* biases = in.biases + 4 * thread_in_block();
    const auto fetch = [&](int stage) {
      uint4* target = shared + stage * stage_vectors + thread_in_block();
#pragma unroll
      for (int i = 0; i < group_vectors; i += product_threads) {
        if (group_vectors >= product_threads || thread_in_block() < group_vectors) {
          cp_async_16(target + i, centers + i);
        }
      }
      if (thread_in_block() < bias_vectors) cp_async_16(target + group_vectors, biases);
      centers += group_vectors;
      biases += group_centers;
    };
    const int groups = (in.k + group_centers - 1) / group_centers;
    run_pipeline<stages>(groups, fetch, [&](int group, int stage) {
      if (!in.warp_has_rows) return;
      const uint4* staged = shared + stage * stage_vectors;
      const auto* staged_biases = reinterpret_cast<const float*>(staged + group_vectors);
#pragma unroll unrolled_pieces
      for (int piece = 0; piece < group_pieces; ++piece) {
        // Long rows go two pieces at a time, which gives the tensor cores eight independent sums.
        const bool may_end = Steps < 4 || piece % 2 == 0;
        if (may_end && piece > 0 && group * group_centers + piece * piece_centers >= in.k) break;
        Scores scores;
        scores.start(staged_biases + piece * piece_centers);
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
          scores.add_step(rows[step], staged + piece * piece_vectors + step * warp_size);
        }
        visitor.offer(scores, piece);
      }
      visitor.close_group(group);
    });
  }
};

/// For longer rows. A stage is `streamed_steps` of the block's rows and of one panel of centres.
struct StreamedProduct {
  static constexpr int stages = 4;
  static constexpr int pieces = panel_centers / piece_centers;
  static constexpr int row_vectors = 2 * streamed_steps;
  static constexpr int piece_vectors = streamed_steps * warp_size;
  static constexpr int tile_vectors = product_threads * row_vectors;
  static constexpr int stage_vectors = tile_vectors + pieces * piece_vectors;
  static constexpr int shared_vectors = stages * stage_vectors;
  static constexpr int blocks_per_multiprocessor = 1;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    static_assert(row_vectors == quad_lanes);
    const int chunks = in.rows.steps / streamed_steps;
    const int part = lane_in_warp() % quad_lanes;
    const int first_row = warp_in_block() * warp_size + lane_in_warp() / quad_lanes;
    // Every other pair of rows has its steps swapped, so that half a warp reads all banks once.
    const int swap = first_row & 2;
    const uint4* sources[row_slots];
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      const int row = __shfl_sync(whole_warp, in.row, owner_of_slot(slot));
      sources[slot] = reinterpret_cast<const uint4*>(in.rows.row(row)) + part;
    }

    const int piece_stride = in.rows.steps * warp_size;
    const uint4* panel = in.centers + thread_in_block() / piece_vectors * piece_stride +
                         thread_in_block() % piece_vectors;
    int chunk = 0;
    int direction = 1;
    const auto fetch = [&](int stage) {
      uint4* target = shared + stage * stage_vectors;
#pragma unroll
      for (int slot = 0; slot < row_slots; ++slot) {
        cp_async_16(target + (first_row + 8 * slot) * row_vectors + (part ^ swap),
                    sources[slot] + chunk * row_vectors);
      }
#pragma unroll
      for (int piece = 0; piece < pieces; piece += product_threads / piece_vectors) {
        cp_async_16(target + tile_vectors + piece * piece_vectors + thread_in_block(),
                    panel + piece * piece_stride + chunk * piece_vectors);
      }
      // The features are swept to and fro, so that each panel starts on rows that are still cached.
      if (chunk + direction >= 0 && chunk + direction < chunks) {
        chunk += direction;
      } else {
        direction = -direction;
        panel += pieces * piece_stride;
      }
    };

    Scores scores[pieces];
    int group = 0;
    int chunks_done = 0;
    const int panels = (in.k + panel_centers - 1) / panel_centers;
    run_pipeline<stages>(panels * chunks, fetch, [&](int /*item*/, int stage) {
      if (!in.warp_has_rows) return;
      if (chunks_done == 0) {
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
          scores[piece].start(in.biases + group * group_centers + piece * piece_centers);
        }
      }
      const uint4* staged = shared + stage * stage_vectors;
#pragma unroll
      for (int step = 0; step < streamed_steps; ++step) {
        RowFragment rows;
#pragma unroll
        for (int slot = 0; slot < row_slots; ++slot) {
          const uint4* quads = staged + (first_row + 8 * slot) * row_vectors + (2 * step ^ swap);
          rows.set(slot, reinterpret_cast<const uint2*>(quads)[part]);
        }
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
          scores[piece].add_step(rows,
                                 staged + tile_vectors + piece * piece_vectors + step * warp_size);
        }
      }
      if (++chunks_done < chunks) return;
      chunks_done = 0;
#pragma unroll
      for (int piece = 0; piece < pieces; ++piece) {
        visitor.offer(scores[piece], piece % group_pieces);
        if (piece % group_pieces == group_pieces - 1) visitor.close_group(group++);
      }
    });
  }
};

}  // namespace covey::cuda
