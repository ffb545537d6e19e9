// What one pass over the rows costs on the emulated GPU. For programs built with TRACED.
#pragma once

#include <cstdint>

#include "covey/matrix.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "tests/simt/control.hpp"

namespace covey::testing {

struct PassCounts {
  simt::Traffic traffic;
  std::int64_t mma_instructions = 0;
  std::int64_t wgmma_instructions = 0;

  /// To and from device memory, if the caches kept everything within a launch and nothing after it.
  std::int64_t bytes_moved() const {
    return 32 * (traffic.read.distinct_sectors + traffic.written.distinct_sectors);
  }
};

/// float32 rows, scattered about the centres as widely as those are about the origin.
struct Mixture {
  Mixture(std::int64_t n, const Shape& shape);

  Matrix centers;
  Matrix rows;
};

/// Two assignments with sums to the mixture's own centres, in which no row changes cluster.
struct AssignCounts {
  PassCounts unbounded;
  /// With the bounds that the first one left, if the screen keeps any.
  PassCounts settled;
};

AssignCounts count_assignments(std::int64_t n, const Shape& shape, cuda::Screen screen);
PassCounts count_soft_assignment(std::int64_t n, const Shape& shape, SoftKind kind, bool with_sums);

}  // namespace covey::testing
