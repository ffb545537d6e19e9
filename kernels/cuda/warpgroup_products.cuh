// The products of half_products.cuh by Hopper's wgmma. Rows stay in registers, in the layout of
// mma.sync, and each of a block's two warpgroups reads the centres straight from shared memory.
#pragma once

#include "kernels/cuda/half_products.cuh"
#include "kernels/cuda/matrix_descriptor.hpp"

namespace covey::cuda {

inline constexpr int warpgroup_threads = 4 * warp_size;

/// bias - row . centre, for a warp's rows and one group.
class GroupScores {
 public:
  __device__ __forceinline__ void start(const float* biases) {
#pragma unroll
    for (int n = 0; n < octets; ++n) {
      const float2 bias =
          reinterpret_cast<const float2*>(biases)[n * 4 + lane_in_warp() % quad_lanes];
#pragma unroll
      for (auto& sums : sums_) {
        sums[4 * n] = sums[4 * n + 2] = bias.x;
        sums[4 * n + 1] = sums[4 * n + 3] = bias.y;
      }
    }
  }

  /// Keeps the compiler from moving their uses across a fence or a wait.
  __device__ __forceinline__ void pin() {
    pin_registers(sums_[0]);
    pin_registers(sums_[1]);
  }

  /// Starts the products. `centers` is one step of the group, in shared memory.
  __device__ __forceinline__ void add_step(const RowFragment& rows, const uint4* centers) {
    const std::uint64_t descriptor = describe_matrices(shared_address(centers), 128, 256);
    wgmma_m64n64k16(sums_[0], rows.operand[0], descriptor);
    wgmma_m64n64k16(sums_[1], rows.operand[1], descriptor);
  }

  template <class Visitor>
  __device__ __forceinline__ void offer_to(Visitor& visitor, int group) const {
#pragma unroll
    for (int piece = 0; piece < group_pieces; ++piece) visitor.offer(Piece{sums_, piece}, piece);
    visitor.close_group(group);
  }

 private:
  static constexpr int octets = group_centers / 8;

  struct Piece {
    const float (&sums)[2][4 * octets];
    int piece;

    __device__ __forceinline__ float at(int row_slot, int center_slot) const {
      return sums[row_slot / 2]
                 [8 * piece + center_slot / 2 * 4 + row_slot % 2 * 2 + center_slot % 2];
    }
  };

  float sums_[2][4 * octets];
};

/// The warpgroups take turns: while the tensor cores multiply for one, the other ranks its scores.
template <int Steps>
struct ResidentWarpgroupProduct {
  using Feed = ResidentFeed<Steps>;
  static constexpr int stages = 3;
  static constexpr int shared_vectors = stages * Feed::stage_vectors;
  static constexpr int blocks_per_multiprocessor = 1;
  static constexpr int team_threads = warpgroup_threads;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    Feed feed{in};
    const bool ranks_late = __any_sync(whole_warp, thread_in_block() >= warpgroup_threads) != 0;
    const int groups = (in.k + group_centers - 1) / group_centers;
    GroupScores scores;
    Pipeline<stages, Reader::wgmma, Feed> pipeline{groups, shared, feed};
    for (int group = 0; group < groups; ++group) {
      const uint4* staged = pipeline.next();
      if (!in.team_has_rows) {
        pipeline.refill();
        continue;
      }
      if (ranks_late && group > 0) scores.offer_to(visitor, group - 1);
      scores.start(Feed::biases_in(staged));
      scores.pin();
#pragma unroll
      for (RowFragment& rows : feed.rows) rows.pin();
      wgmma_fence();
#pragma unroll
      for (int step = 0; step < Steps; ++step) {
        scores.add_step(feed.rows[step], staged + step * step_vectors);
      }
      wgmma_commit();
      pipeline.refill();
      wgmma_wait();
      scores.pin();
      if (!ranks_late) scores.offer_to(visitor, group);
    }
    if (ranks_late && in.team_has_rows) scores.offer_to(visitor, groups - 1);
  }
};

/// No product stays in flight from one chunk to the next: ptxas would then reuse the registers of
/// its rows before the wait.
struct StreamedWarpgroupProduct {
  using Feed = StreamedFeed;
  static constexpr int stages = 4;
  static constexpr int shared_vectors = stages * Feed::stage_vectors;
  static constexpr int blocks_per_multiprocessor = 1;
  static constexpr int team_threads = warpgroup_threads;

  template <class Visitor>
  __device__ static __forceinline__ void run(const Operands& in, uint4* shared, Visitor& visitor) {
    Feed feed{in};
    Pipeline<stages, Reader::wgmma, Feed> pipeline{feed.items, shared, feed};
    const int groups = feed.items / feed.chunks * Feed::groups;
    for (int first = 0; first < groups; first += Feed::groups) {
      GroupScores scores[Feed::groups];
#pragma unroll
      for (int group = 0; group < Feed::groups; ++group) {
        scores[group].start(in.biases + (first + group) * group_centers);
        scores[group].pin();
      }
      for (int chunk = 0; chunk < feed.chunks; ++chunk) {
        const uint4* staged = pipeline.next();
        if (!in.team_has_rows) {
          pipeline.refill();
          continue;
        }
        RowFragment rows[streamed_steps];
#pragma unroll
        for (int step = 0; step < streamed_steps; ++step) {
          rows[step] = Feed::rows_in(staged, step);
          rows[step].pin();
        }
        wgmma_fence();
#pragma unroll
        for (int step = 0; step < streamed_steps; ++step) {
#pragma unroll
          for (int group = 0; group < Feed::groups; ++group) {
            scores[group].add_step(rows[step], Feed::centers_in(staged, group, step));
          }
        }
        wgmma_commit();
        pipeline.refill();
        wgmma_wait();
      }
#pragma unroll
      for (int group = 0; group < Feed::groups; ++group) {
        scores[group].pin();
        scores[group].offer_to(visitor, first + group);
      }
    }
  }
};

}  // namespace covey::cuda
