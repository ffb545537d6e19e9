// Skipping rows whose nearest centre cannot have changed (Hamerly, 2010). See docs/gpu.md.
#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// Lengths are in the tensor screen's coordinates.
struct RowBounds {
  /// [sets, n], or null if none are kept: every other centre lies at least this much farther from
  /// the row than that of its last verdict. 0 says nothing.
  float* slacks = nullptr;
  /// [sets, k, d]: the centres of which that holds.
  double* last_centers = nullptr;
  /// Scratch [sets, k], and [sets] that must be zero: how far each has moved since, and the most.
  float* drifts = nullptr;
  float* largest_drifts = nullptr;
  /// Out [sets], and must be zero. Where it is not 0, only the rows in `pending` need a screen.
  int* is_listed = nullptr;
  /// Its counts must be zero.
  RowList pending;
};

/// Queues bringing the bounds up to the call's centres. The rows that are not skipped are left with
/// slacks that the screen must replace. `verdicts` [sets, n] are the rows' last labels.
void advance_bounds(const Device& device, std::int64_t n, const Frame& frame, const Assign& call,
                    const std::int32_t* verdicts, const RowBounds& bounds);

}  // namespace covey::cuda
