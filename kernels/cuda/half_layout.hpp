// How the tensor-core screen holds rows and centres in float16.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/steps/portable.hpp"

namespace covey::cuda {

/// A step is the features of one matrix instruction, and a piece the centres of one `ldmatrix`.
inline constexpr int step_features = 16;
inline constexpr int piece_centers = 16;
/// Centres are stored, and pass through shared memory, in groups of this many pieces.
inline constexpr int group_pieces = 4;
inline constexpr int group_centers = group_pieces * piece_centers;
/// The 16-byte vectors in one step of a piece, and of a group.
inline constexpr int piece_vectors = 32;
inline constexpr int step_vectors = group_pieces * piece_vectors;
/// Each set is filled up to a multiple of this with centres that no row can choose.
inline constexpr int panel_centers = 128;

/// Up to this many steps, a warp keeps its rows in registers.
inline constexpr int max_resident_steps = 16;
/// Beyond, they pass through shared memory this many steps at a time.
inline constexpr int streamed_steps = 2;
/// With fewer steps, ranking the scores takes longer than mma.sync does, so wgmma gains nothing.
inline constexpr int least_warpgroup_steps = 8;
/// Past these the bound says too little, and a centre's number no longer fits beside a lane's.
inline constexpr std::int64_t max_half_features = 8192;
inline constexpr std::int64_t max_half_centers = 1 << 24;

/// The steps that hold `d` features: a number that some kernel is built for.
constexpr int half_steps(std::int64_t d) {
  const auto needed = static_cast<int>(ceil_div(d, step_features));
  if (needed > max_resident_steps) return static_cast<int>(round_up(needed, streamed_steps));
  int steps = 1;
  while (steps < needed) steps *= 2;
  return steps;
}

/// The screen's coordinates are the frame's times this, which lifts them clear of `least_half`.
inline constexpr float half_scale = 8;

/// Upper bounds, in the screen's coordinates.
struct alignas(8) Norms {
  float length;
  /// Of what rounding to float16 changed.
  float residual;
};

/// Vectors of this length or more are never screened, and such values are stored as zero.
inline constexpr float max_half_length = 0x1p15F;
/// Smaller values are stored as zero, since PTX leaves the handling of subnormals open.
inline constexpr float least_half = 0x1p-14F;

/// Row-major and filled up with zeros. Lane t of a quad reads a step's features 4 t to 4 t + 3.
struct HalfRows {
  static constexpr int quads_per_step = 4;

  uint2* quads = nullptr;
  Norms* norms = nullptr;
  int steps = 0;

  COVEY_HD uint2* row(std::int64_t index) const { return quads + index * steps * quads_per_step; }
};

/// Negated, and laid out as [set][group][step][piece][4 matrices of 8 x 8], as `ldmatrix` and
/// `wgmma` read them. Features are ordered to meet those of HalfRows.
struct HalfCenters {
  uint4* values = nullptr;
  /// [sets, padded_k] each. A bias is half the squared length.
  float* biases = nullptr;
  float* lengths = nullptr;
  /// [sets]: the largest of each.
  Norms* largest = nullptr;
  int padded_k = 0;
};

}  // namespace covey::cuda
