#include "host/engine/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/engine/statistics.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {
namespace {

/// Interpolates between the two nearest ranks, as NumPy does by default.
double quantile(std::vector<double>& values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::int64_t>(position);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()),
                   position - std::floor(position));
}

void use_quartiles(const MatrixView& rows, std::span<const double> weights, const Threads& threads,
                   std::vector<double>& shifts, std::vector<double>& spreads) {
  // Each range holds a copy of one column, so there are only a few of them.
  threads.for_ranges(rows.cols, ceil_div(rows.cols, 4),
                     [&](std::int64_t begin, std::int64_t end, int) {
                       std::vector<double> column;
                       column.reserve(rows.rows);
                       for (std::int64_t col = begin; col < end; ++col) {
                         column.clear();
                         for (std::int64_t row = 0; row < rows.rows; ++row) {
                           if (weights.empty() || weights[row] > 0)
                             column.push_back(rows(row, col));
                         }
                         shifts[col] = quantile(column, 0.5);
                         const double range = quantile(column, 0.75) - quantile(column, 0.25);
                         // A mostly constant column keeps its standard deviation: leaving it
                         // unscaled would make the result depend on its units.
                         if (range > 0) spreads[col] = range;
                       }
                     });
}

}  // namespace

Scaling fit_scaling(const MatrixView& rows, std::span<const double> weights, Scale kind,
                    const Threads& threads) {
  Scaling scaling{.kind = kind};
  if (kind == Scale::none || kind == Scale::unit) return scaling;
  std::vector<double> spreads;
  for (const ColumnMoments& column : column_moments(rows, weights, threads)) {
    scaling.shift.push_back(kind == Scale::minmax ? column.min : column.mean);
    spreads.push_back(kind == Scale::minmax ? column.max - column.min : column.deviation);
  }
  if (kind == Scale::robust) use_quartiles(rows, weights, threads, scaling.shift, spreads);
  for (const double spread : spreads) {
    scaling.factor.push_back(spread >= std::numeric_limits<double>::min() ? 1 / spread : 1);
  }
  return scaling;
}

Matrix unscale(const Matrix& centers, const Scaling& scaling) {
  if (scaling.shift.empty()) return centers;
  Matrix unscaled{centers.dtype(), centers.rows(), centers.cols()};
  for (std::int64_t c = 0; c < centers.rows(); ++c) {
    for (std::int64_t f = 0; f < centers.cols(); ++f) {
      unscaled.set(c, f, centers(c, f) / scaling.factor[f] + scaling.shift[f]);
    }
  }
  return unscaled;
}

}  // namespace covey
