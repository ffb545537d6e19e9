#pragma once

#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// [n, count], nearest first, and the lowest row on a tie.
struct Neighbors {
  std::int64_t count = 0;
  std::vector<std::int32_t> rows;
  /// Values of the engine's dissimilarity.
  std::vector<double> distances;
};

/// Each row's `count` nearest other rows, or all of them if there are fewer. The result's count is
/// 0 if an interruption or the time limit came first.
Neighbors nearest_neighbors(Engine& engine, std::int64_t count);

}  // namespace covey
