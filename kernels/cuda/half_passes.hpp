#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/half_layout.hpp"
#include "kernels/cuda/plain_rows.hpp"
#include "kernels/cuda/row_bounds.hpp"
#include "kernels/primitives.hpp"

namespace covey::cuda {

/// A row with more than one centre that may be its nearest: those that score `limit` or less.
struct alignas(8) OpenRow {
  int row;
  float limit;
};

/// What multiplies for the screen: mma.sync, or wgmma. `paired_warpgroups` gives a block's two
/// warpgroups rows even where few would be spread more thinly, so that a small check runs both.
enum class Multiplier : std::uint8_t { warps, warpgroups, paired_warpgroups };

struct HalfPasses {
  Multiplier multiplier = Multiplier::warps;
  PlainRows rows;
  HalfRows half_rows;
  HalfCenters half_centers;
  /// Only its centres and which sets are idle are read.
  Assign call;
  /// Out [sets, n]: the exact label, or `no_label` for the rows in `hard`.
  std::int32_t* verdicts = nullptr;
  /// Scratch [sets, n], and [sets] that must be zero.
  OpenRow* open = nullptr;
  int* open_counts = nullptr;
  /// Out: the rows of which float16 tells too little. The counts must be zero.
  RowList hard;
  /// If it has slacks, only the rows that it lists are screened, and their slacks are renewed.
  RowBounds bounds;
};

/// The shared memory that a block needs, whatever the shape.
int half_pass_shared_bytes();

/// The part of `run_half_passes` that needs sm_90a.
void screen_by_warpgroups(const Device& device, const HalfPasses& passes);

/// Queues the screen of all rows, and the refinement of those that it leaves open.
void run_half_passes(const Device& device, const HalfPasses& passes);

}  // namespace covey::cuda
