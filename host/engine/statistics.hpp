// Column statistics of rows. None depends on the number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "covey/matrix.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// Over the rows of positive weight.
struct ColumnMoments {
  double min = 0;
  double max = 0;
  double mean = 0;
  /// Divided by the total weight; exactly 0 for a constant column.
  double deviation = 0;
};

/// `weights` may be empty. Throws DataError as `check_values` does.
std::vector<ColumnMoments> column_moments(const MatrixView& rows, std::span<const double> weights,
                                          const Threads& threads);

/// k x d float64: each cluster's weighted mean of each column, or NaN if it has no weight. The rows
/// must be in host memory.
Matrix cluster_means(const MatrixView& rows, std::span<const double> weights,
                     std::span<const std::int32_t> labels, std::int64_t k, const Threads& threads);

}  // namespace covey
