#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/report/projection.hpp"

namespace covey {

/// Every row, counted in a grid over the plane.
struct Density {
  std::int64_t width = 0;
  std::int64_t height = 0;

  /// The grid leaves out the farthest rows, which would squeeze the rest into a corner.
  Point low{};
  Point high{};
  std::int64_t outside = 0;
  /// By cell, the lowest line first: its rows, and the cluster that has the majority if any has.
  std::vector<std::int64_t> counts = std::vector<std::int64_t>(width * height);
  std::vector<std::int32_t> clusters = std::vector<std::int32_t>(width * height);
};

Density density_of(const Clustering& fit, const Projection& projection, const Threads& threads);

}  // namespace covey
