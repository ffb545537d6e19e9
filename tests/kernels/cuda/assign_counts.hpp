// What one assignment costs on the emulated GPU. For programs built with TRACED.
#pragma once

#include <cstdint>

#include "kernels/cuda/screen_choice.hpp"
#include "tests/simt/control.hpp"

namespace covey::testing {

struct AssignCounts {
  simt::Traffic traffic;
  std::int64_t mma_instructions = 0;

  /// To and from device memory, if the caches kept nothing from one launch to the next.
  std::int64_t bytes_moved() const {
    return 32 * (traffic.read.distinct_sectors + traffic.written.distinct_sectors);
  }
};

/// Counts an assignment of `n` rows scattered about the centres, in which no row changes cluster
/// and none is skipped.
AssignCounts count_assignment(std::int64_t n, const Shape& shape, DType dtype, cuda::Screen screen);

}  // namespace covey::testing
