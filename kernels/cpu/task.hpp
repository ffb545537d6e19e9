#pragma once

#include <cstdint>

#include "kernels/buffer.hpp"

namespace covey::cpu {

/// The most lanes in a vector, and rows in a tile, of any instruction set.
inline constexpr int max_lanes = 16;
inline constexpr std::int64_t max_tile_rows = 64;
inline constexpr std::int64_t max_task_rows = 4096;

/// Two int16 features in one word, the unit of the dot-product instructions.
using FeaturePair = std::int32_t;

/// One worker's memory, for a range of rows.
struct Scratch {
  Buffer<double> loaded;         ///< a tile of rows, in the rows' type
  Buffer<double> widened;        ///< a vector of rows, as [feature][lane]
  Buffer<std::int16_t> rounded;  ///< a tile of rows, flat
  Buffer<FeaturePair> open_tile;
  /// One element for each row of the range.
  Buffer<std::int32_t> labels;
  Buffer<std::int32_t> limits;
  Buffer<std::int32_t> listed;
  Buffer<double> distances;
};

struct Task {
  const Rows& rows;
  std::int64_t begin;
  std::int64_t end;
  int worker;
  const Scratch& scratch;
};

}  // namespace covey::cpu
