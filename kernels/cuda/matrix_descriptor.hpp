#pragma once

#include <cstdint>

#include "kernels/steps/portable.hpp"

namespace covey::cuda {

/// Tells wgmma where an unswizzled operand lies in shared memory. It consists of matrices of 8 rows
/// by 8 halves, each 128 bytes in a run. Neighbours lie `along_rows` bytes apart in the direction
/// of the features, and `across_rows` in the other.
COVEY_HD std::uint64_t describe_matrices(std::uint32_t address, std::uint32_t along_rows,
                                         std::uint32_t across_rows) {
  return (address & 0x3ffff) >> 4 | along_rows >> 4 << 16 | std::uint64_t{across_rows >> 4} << 32;
}

}  // namespace covey::cuda
