#include "host/methods/pairs/neighbors.hpp"

#include <algorithm>

#include "host/methods/pairs/pair_pass.hpp"

namespace covey {

Neighbors nearest_neighbors(Engine& engine, std::int64_t count) {
  const std::int64_t n = engine.rows().n;
  const RowSet all{.count = n};
  Neighbors found{.count = std::min(count, n - 1)};
  // One more, since a row is usually its own nearest.
  const NearestBuffers nearest{engine, found.count + 1, n};
  if (!run_pass(engine, "neighbours", 1,
                {{engine.data().dissimilarity(), all, all}, nearest.out})) {
    return {};
  }
  const Array<std::int32_t> rows = engine.on_host(nearest.places);
  const Array<double> distances = engine.on_host(nearest.distances);
  found.rows.reserve(n * found.count);
  found.distances.reserve(n * found.count);
  for (std::int64_t row = 0; row < n; ++row) {
    for (std::int64_t at = row; std::ssize(found.rows) < (row + 1) * found.count; at += n) {
      if (rows[at] == row) continue;
      found.rows.push_back(rows[at]);
      found.distances.push_back(distances[at]);
    }
  }
  return found;
}

}  // namespace covey
