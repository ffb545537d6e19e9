#include "host/engine/scaling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "host/engine/gpu_matrix.hpp"
#include "host/engine/statistics.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {
namespace {

constexpr std::array quartile_shares{0.25, 0.5, 0.75};

/// [cols, ranks]: the values at these places, which must not fall, of each sorted column.
std::vector<double> at_ranks(const MatrixView& rows, std::span<const double> weights,
                             std::span<const std::int64_t> ranks, const Threads& threads) {
  if (rows.gpu >= 0) return GpuMatrix{rows, weights}.at_ranks(ranks);
  std::vector<double> values(rows.cols * ranks.size());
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
                         auto unsorted = column.begin();
                         for (std::size_t i = 0; i < ranks.size(); ++i) {
                           const auto place = column.begin() + ranks[i];
                           if (place >= unsorted) std::nth_element(unsorted, place, column.end());
                           unsorted = place + 1;
                           values[col * ranks.size() + i] = *place;
                         }
                       }
                     });
  return values;
}

void use_quartiles(const MatrixView& rows, std::span<const double> weights, const Threads& threads,
                   std::vector<double>& shifts, std::vector<double>& spreads) {
  const std::int64_t last = rows.rows - std::ranges::count(weights, 0.0) - 1;
  const auto position = [&](double share) { return share * static_cast<double>(last); };
  const auto below = [&](double share) { return static_cast<std::int64_t>(position(share)); };
  const auto above = [&](double share) { return std::min(below(share) + 1, last); };
  std::vector<std::int64_t> ranks;
  for (const double share : quartile_shares)
    ranks.insert(ranks.end(), {below(share), above(share)});
  std::ranges::sort(ranks);
  const std::vector<double> values = at_ranks(rows, weights, ranks, threads);

  for (std::int64_t col = 0; col < rows.cols; ++col) {
    const auto at = [&](std::int64_t rank) {
      return values[col * ranks.size() + (std::ranges::find(ranks, rank) - ranks.begin())];
    };
    // Between the two nearest ranks, as NumPy does by default.
    const auto quantile = [&](double share) {
      return std::lerp(at(below(share)), at(above(share)),
                       position(share) - std::floor(position(share)));
    };
    shifts[col] = quantile(0.5);
    const double range = quantile(0.75) - quantile(0.25);
    // A mostly constant column keeps its standard deviation: leaving it unscaled would make the
    // result depend on its units.
    if (range > 0) spreads[col] = range;
  }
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
