#include "host/report/density.hpp"

#include <algorithm>
#include <cmath>

namespace covey {
namespace {

void choose_bounds(Density& density, const Projection& projection, std::int64_t rows) {
  const std::int64_t count = std::min<std::int64_t>(rows, 20'000);
  const std::int64_t trimmed = count / 2000;
  std::vector<Point> sample(count);
  for (std::int64_t i = 0; i < count; ++i)
    sample[i] = projection.of_row(spread_row(i, count, rows));
  for (std::size_t axis = 0; axis < 2; ++axis) {
    std::ranges::sort(sample, {}, [&](const Point& point) { return point[axis]; });
    const double low = sample[trimmed][axis];
    const double high = sample[count - 1 - trimmed][axis];
    const double margin = high > low ? 0.12 * (high - low) : std::max(1.0, std::abs(low));
    density.low[axis] = low - margin;
    density.high[axis] = high + margin;
  }
}

/// -1 outside the grid.
std::int32_t cell_of(const Density& density, const Point& point) {
  const auto share = [&](std::size_t axis) {
    return (point[axis] - density.low[axis]) / (density.high[axis] - density.low[axis]);
  };
  const auto width = static_cast<double>(density.width);
  const auto height = static_cast<double>(density.height);
  const double column = std::floor(share(0) * width);
  const double line = std::floor(share(1) * height);
  const bool inside = column >= 0 && column < width && line >= 0 && line < height;
  return inside ? static_cast<std::int32_t>(line * width + column) : -1;
}

}  // namespace

Density density_of(const Clustering& fit, const Projection& projection, const Threads& threads) {
  const std::int64_t rows = fit.data.matrix.rows;
  // Few rows need larger cells to be seen.
  const std::int64_t coarseness = rows < 50'000 ? 3 : rows < 300'000 ? 2 : 1;
  Density density{.width = 600 / coarseness, .height = 300 / coarseness};
  choose_bounds(density, projection, rows);
  std::vector<std::int32_t> cells(std::min<std::int64_t>(rows, 1 << 20));
  std::vector<std::int64_t> leads(density.counts.size());
  for (std::int64_t first = 0; first < rows; first += std::ssize(cells)) {
    const std::int64_t count = std::min(std::ssize(cells), rows - first);
    threads.for_ranges(count, 4096, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t i = begin; i < end; ++i)
        cells[i] = cell_of(density, projection.of_row(first + i));
    });
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int32_t cell = cells[i];
      if (cell < 0) {
        ++density.outside;
        continue;
      }
      // Boyer and Moore's vote finds a majority with no count for each cluster.
      ++density.counts[cell];
      if (leads[cell] == 0) density.clusters[cell] = fit.labels[first + i];
      leads[cell] += density.clusters[cell] == fit.labels[first + i] ? 1 : -1;
    }
  }
  return density;
}

}  // namespace covey
