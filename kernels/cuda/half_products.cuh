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

  /// Keeps the compiler from moving their loads past a fence.
  __device__ __forceinline__ void pin() {
    pin_registers(operand[0]);
    pin_registers(operand[1]);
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
  /// A team is the threads of one matrix instruction. With no rows it only helps to fetch.
  bool team_has_rows;
  const uint4* centers;
  const float* biases;
  int k;
};

enum class Reader : std::uint8_t { threads, wgmma };

/// Passes a feed's items through shared memory, with the copies of the next ones under way.
/// The whole block calls `next` and then `refill` for each.
template <int Stages, Reader Reads, class Feed>
class Pipeline {
 public:
  __device__ __forceinline__ Pipeline(int items, uint4* shared, Feed& feed)
      : unfetched_(items), shared_(shared), feed_(feed) {
#pragma unroll
    for (int stage = 0; stage < Stages - 1; ++stage) fetch(stage);
  }

  __device__ __forceinline__ bool has_next() const { return unfetched_ > 1 - Stages; }

  __device__ __forceinline__ const uint4* next() {
    cp_async_wait<Stages - 2>();
    if constexpr (Reads == Reader::wgmma) fence_async_proxy();
    __syncthreads();
    stage_ = stage_ + 1 < Stages ? stage_ + 1 : 0;
    return shared_ + stage_ * Feed::stage_vectors;
  }

  /// Starts the copies into the stage of the item before.
  __device__ __forceinline__ void refill() { fetch(stage_ > 0 ? stage_ - 1 : Stages - 1); }

 private:
  __device__ __forceinline__ void fetch(int stage) {
    if (unfetched_-- > 0) feed_.fetch(shared_ + stage * Feed::stage_vectors);
    cp_async_commit();
  }

  int unfetched_;
  int stage_ = -1;
  uint4* shared_;
  Feed& feed_;
};

/// For rows of `Steps` steps, which stay in registers. An item is one group and its biases.
template <int Steps>
class ResidentFeed {
 public:
  static constexpr int group_vectors = Steps * step_vectors;
  static constexpr int bias_vectors = group_centers / 4;
  static constexpr int stage_vectors = group_vectors + bias_vectors;

  __device__ __forceinline__ explicit ResidentFeed(const Operands& in)
      : centers_(in.centers + thread_in_block()), biases_(in.biases + 4 * thread_in_block()) {
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      const uint2* quads = in.rows.row(__shfl_sync(whole_warp, in.row, owner_of_slot(slot))) +
                           lane_in_warp() % quad_lanes;
#pragma unroll
      for (int step = 0; step < Steps; ++step) rows[step].set(slot, quads[step * quad_lanes]);
    }
  }

  __device__ __forceinline__ void fetch(uint4* stage) {
    uint4* target = stage + thread_in_block();
#pragma unroll
    for (int i = 0; i < group_vectors; i += product_threads) {
      if (group_vectors >= product_threads || thread_in_block() < group_vectors) {
        cp_async_16(target + i, centers_ + i);
      }
    }
    if (thread_in_block() < bias_vectors) cp_async_16(target + group_vectors, biases_);
    centers_ += group_vectors;
    biases_ += group_centers;
  }

  __device__ static __forceinline__ const float* biases_in(const uint4* staged) {
    return reinterpret_cast<const float*>(staged + group_vectors);
  }

  RowFragment rows[Steps];

 private:
  const uint4* centers_;
  const float* biases_;
};

/// For longer rows. An item is a chunk, `streamed_steps` of the block's rows and of one panel.
class StreamedFeed {
 public:
  static constexpr int groups = panel_centers / group_centers;
  static constexpr int row_vectors = 2 * streamed_steps;
  static constexpr int group_vectors = streamed_steps * step_vectors;
  static constexpr int tile_vectors = product_threads * row_vectors;
  static constexpr int stage_vectors = tile_vectors + groups * group_vectors;
  static_assert(row_vectors == quad_lanes && group_vectors == product_threads);

  __device__ __forceinline__ explicit StreamedFeed(const Operands& in)
      : chunks(in.rows.steps / streamed_steps),
        items((in.k + panel_centers - 1) / panel_centers * chunks),
        panel_(in.centers + thread_in_block()) {
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      const int row = __shfl_sync(whole_warp, in.row, owner_of_slot(slot));
      sources_[slot] = reinterpret_cast<const uint4*>(in.rows.row(row)) + part();
    }
  }

  __device__ __forceinline__ void fetch(uint4* stage) {
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      cp_async_16(stage + place_of(slot, part()), sources_[slot] + chunk_ * row_vectors);
    }
#pragma unroll
    for (int group = 0; group < groups; ++group) {
      cp_async_16(stage + tile_vectors + group * group_vectors + thread_in_block(),
                  panel_ + (group * chunks + chunk_) * group_vectors);
    }
    // The features are swept to and fro, so that each panel starts on rows that are still cached.
    if (chunk_ + direction_ >= 0 && chunk_ + direction_ < chunks) {
      chunk_ += direction_;
    } else {
      direction_ = -direction_;
      panel_ += groups * chunks * group_vectors;
    }
  }

  __device__ static __forceinline__ RowFragment rows_in(const uint4* staged, int step) {
    RowFragment rows;
#pragma unroll
    for (int slot = 0; slot < row_slots; ++slot) {
      rows.set(slot, reinterpret_cast<const uint2*>(staged + place_of(slot, 2 * step))[part()]);
    }
    return rows;
  }

  __device__ static __forceinline__ const uint4* centers_in(const uint4* staged, int group,
                                                            int step) {
    return staged + tile_vectors + group * group_vectors + step * step_vectors;
  }

  const int chunks;
  const int items;

 private:
  __device__ static __forceinline__ int part() { return lane_in_warp() % quad_lanes; }

  /// Every other pair of rows has its steps swapped, so that half a warp reads all banks once.
  __device__ static __forceinline__ int place_of(int slot, int vector) {
    const int first_row = warp_in_block() * warp_size + lane_in_warp() / quad_lanes;
    return (first_row + 8 * slot) * row_vectors + (vector ^ (first_row & 2));
  }

  const uint4* sources_[row_slots];
  const uint4* panel_;
  int chunk_ = 0;
  int direction_ = 1;
};

template <int Steps>
struct ResidentProduct {
  using Feed = ResidentFeed<Steps>;
  static constexpr int stages = Steps < max_resident_steps ? 3 : 2;
  static constexpr int shared_vectors = stages * Feed::stage_vectors;
  static constexpr int blocks_per_multiprocessor = Steps < 8 ? 2 : 1;
  static constexpr int team_threads = warp_size;
  /// The longest rows leave too few registers for the loads of a whole group.
  static constexpr int unrolled_pieces = Steps < max_resident_steps ? group_pieces : 2;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    Feed feed{in};
    const int groups = (in.k + group_centers - 1) / group_centers;
    Pipeline<stages, Reader::threads, Feed> pipeline{groups, shared, feed};
    for (int group = 0; group < groups; ++group) {
      const uint4* staged = pipeline.next();
      pipeline.refill();
      if (!in.team_has_rows) continue;
#pragma unroll unrolled_pieces
      for (int piece = 0; piece < group_pieces; ++piece) {
        // Long rows go two pieces at a time, which gives the tensor cores eight independent sums.
        const bool may_end = Steps < 4 || piece % 2 == 0;
        if (may_end && piece > 0 && group * group_centers + piece * piece_centers >= in.k) break;
        Scores scores;
        scores.start(Feed::biases_in(staged) + piece * piece_centers);
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
          scores.add_step(feed.rows[step], staged + step * step_vectors + piece * piece_vectors);
        }
        visitor.offer(scores, piece);
      }
      visitor.close_group(group);
    }
  }
};

struct StreamedProduct {
  using Feed = StreamedFeed;
  static constexpr int stages = 4;
  static constexpr int pieces = panel_centers / piece_centers;
  static constexpr int shared_vectors = stages * Feed::stage_vectors;
  static constexpr int blocks_per_multiprocessor = 1;
  static constexpr int team_threads = warp_size;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    Feed feed{in};
    Pipeline<stages, Reader::threads, Feed> pipeline{feed.items, shared, feed};
    Scores scores[pieces];
    int group = 0;
    int chunks_done = 0;
    while (pipeline.has_next()) {
      const uint4* staged = pipeline.next();
      pipeline.refill();
      if (!in.team_has_rows) continue;
      if (chunks_done == 0) {
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
          scores[piece].start(in.biases + group * group_centers + piece * piece_centers);
        }
      }
#pragma unroll
      for (int step = 0; step < streamed_steps; ++step) {
        const RowFragment rows = Feed::rows_in(staged, step);
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
          scores[piece].add_step(rows, Feed::centers_in(staged, piece / group_pieces, step) +
                                           piece % group_pieces * piece_vectors);
        }
      }
      if (++chunks_done < feed.chunks) continue;
      chunks_done = 0;
#pragma unroll
      for (int piece = 0; piece < pieces; ++piece) {
        visitor.offer(scores[piece], piece % group_pieces);
        if (piece % group_pieces == group_pieces - 1) visitor.close_group(group++);
      }
    }
  }
};

}  // namespace covey::cuda
