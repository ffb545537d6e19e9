// Rough k-means, a tile of distances at a time.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/mean_steps.hpp"
#include "kernels/steps/membership_steps.hpp"

namespace covey::steps {

/// Overwrites a tile with 1 for each centre within `threshold` times the row's least distance,
/// and 0 for the others. What the tile's own precision leaves open is measured exactly.
struct MarkRoughSets {
  DistanceTile tile;
  Rows rows;
  Centers centers;
  std::int64_t first;
  double threshold;
  std::int32_t* labels;  ///< [n]: the nearest centre
  std::uint8_t* shared;  ///< [tile.count]: whether the row has other centres too

  COVEY_HD std::int64_t size() const { return tile.count; }
  COVEY_HD std::int64_t cost() const { return 2 * tile.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    constexpr double margin = 1 + 4 * pairwise_tolerance;
    double* values = tile.values + i * tile.k;
    const auto exact = [&](std::int64_t c) {
      return squared_distance(RowOf{rows, first + i}, centers.at(0, c), rows.d);
    };
    std::int32_t nearest = 0;
    for (std::int32_t c = 1; c < tile.k; ++c) nearest = values[c] < values[nearest] ? c : nearest;
    const double rough_least = values[nearest];
    double least = -1;
    for (std::int32_t c = 0; c < tile.k; ++c) {
      if (values[c] > rough_least * margin || c == nearest) continue;
      if (least < 0) least = exact(nearest);
      const double distance = exact(c);
      if (distance > least || (distance == least && c > nearest)) continue;
      least = distance;
      nearest = c;
    }
    const double reach = threshold * threshold * rough_least;
    std::int64_t members = 0;
    for (std::int32_t c = 0; c < tile.k; ++c) {
      bool within = values[c] <= reach * margin;
      if (within && values[c] * margin >= reach && c != nearest) {
        within = sqrt(exact(c)) <= threshold * sqrt(exact(nearest));
      }
      values[c] = within ? 1 : 0;
      members += within ? 1 : 0;
    }
    labels[first + i] = nearest;
    shared[i] = members > 1 ? 1 : 0;
  }
};

/// Adds a marked tile's rows to 2 k sums: the lower sets, and then the boundaries.
struct SumRoughSets {
  MarkRoughSets marks;
  const double* densities;  ///< [n] or null
  PartSums out;

  COVEY_HD std::int64_t size() const { return out.items(); }
  COVEY_HD std::int64_t cost() const {
    return ceil_div(marks.tile.count, out.parts) * ColumnRun::width;
  }
  COVEY_HD void operator()(std::int64_t item) const {
    const DistanceTile& tile = marks.tile;
    RunSum* sums = out.sums + item * out.k;
    const std::int64_t first = out.first_column(item);
    const std::int64_t end = out.row_of(item, tile.count, 1);
    for (std::int64_t i = out.row_of(item, tile.count); i < end; ++i) {
      const std::int64_t row = marks.first + i;
      const ColumnRun run = ColumnRun::of(marks.rows, row, first);
      const double weight = marks.rows.weight(row) * (densities != nullptr ? densities[row] : 1);
      if (marks.shared[i] == 0) {
        sums[marks.labels[row]].add(weight, run);
        continue;
      }
      for (std::int64_t c = 0; c < tile.k; ++c) {
        if (tile.values[i * tile.k + c] != 0) sums[tile.k + c].add(weight, run);
      }
    }
  }
};

}  // namespace covey::steps
