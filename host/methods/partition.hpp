// The last step of every method: from centres and their labels to a Result.
#pragma once

#include <vector>

#include "covey/result.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// One set of centres with its rows, on the host and in the engine's terms.
struct Partition {
  Array<double> centers;
  Array<std::int32_t> labels;
  /// Values of PreparedRows::dissimilarity, and only if asked for.
  Array<double> distances;
  std::vector<std::int64_t> sizes;
  std::vector<double> within;
  double cost = 0;
  /// Whether the costs are sums of those values, which PreparedRows::cost converts, and not of
  /// their roots.
  bool is_squared = true;
  /// Which of its batch it was.
  std::int64_t set = 0;
};

/// Measures every set exactly and returns the one of least cost, the first on a tie.
Partition best_partition(Engine& engine, const Centers& centers, const Buffer<std::int32_t>& labels,
                         bool with_distances);

/// Adds up, exactly, what the host holds already: each row's label and its distance to that centre.
Partition partition_of(const Engine& engine, Array<double> centers, Array<std::int32_t> labels,
                       Array<double> distances);

/// Turns dissimilarities [n, width] into what users see, in place.
void report_distances(const PreparedRows& data, std::span<double> distances, std::int64_t first_row,
                      std::int64_t width);

/// Fills in all that follows from the partition and the engine.
Result make_result(const Engine& engine, std::string algorithm, const Partition& partition);

/// By row.
std::vector<double> to_doubles(const MatrixView& matrix);

/// Does nothing if `empty` is 0.
void warn_of_empty_clusters(Result& result, std::int64_t empty);

}  // namespace covey
