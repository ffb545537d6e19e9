#include "host/engine/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/engine/checks.hpp"
#include "host/engine/gpu_matrix.hpp"
#include "host/engine/sparse_rows.hpp"
#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/matrix_steps.hpp"

namespace covey {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Folds each column's values, over the rows of positive weight, into one Total a column. Columns
/// go in strips, so that the workers' totals stay small however wide the rows are.
template <class Total, class Add, class Finish>
void fold_columns(const MatrixView& rows, std::span<const double> weights, const Threads& threads,
                  Add add, Finish finish) {
  constexpr std::int64_t strip = 64;
  for (std::int64_t first = 0; first < rows.cols; first += strip) {
    const std::int64_t width = std::min(strip, rows.cols - first);
    std::vector<Total> totals(threads.count() * strip);
    threads.for_ranges(rows.rows, 4096, [&](std::int64_t begin, std::int64_t end, int worker) {
      const MatrixView values = rows;
      Total* own = &totals[worker * strip];
      for (std::int64_t row = begin; row < end; ++row) {
        const double weight = weights.empty() ? 1 : weights[row];
        if (weight == 0) continue;
        for (std::int64_t i = 0; i < width; ++i) {
          add(own[i], first + i, weight, values(row, first + i));
        }
      }
    });
    for (std::int64_t i = 0; i < width; ++i) {
      for (int worker = 1; worker < threads.count(); ++worker) {
        totals[i].add(totals[worker * strip + i]);
      }
      finish(first + i, totals[i]);
    }
  }
}

struct Extent {
  double min = infinity;
  double max = -infinity;

  void add(const Extent& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

std::vector<Extent> column_extents(const MatrixView& rows, std::span<const double> weights,
                                   const Threads& threads) {
  std::vector<Extent> extents(rows.cols);
  fold_columns<Extent>(
      rows, weights, threads,
      [](Extent& extent, std::int64_t, double, double value) {
        extent.add({value, std::isnan(value) ? infinity : value});
      },
      [&](std::int64_t col, const Extent& extent) { extents[col] = extent; });
  for (const Extent& extent : extents) {
    if (std::max(-extent.min, extent.max) > max_magnitude) check_values(rows);
  }
  return extents;
}

/// Rows in host memory, asked as a GpuMatrix is.
struct HostColumns {
  const MatrixView& rows;
  std::span<const double> weights;
  const Threads& threads;

  std::vector<Extent> column_ranges() const { return column_extents(rows, weights, threads); }

  std::vector<DoubleDouble> column_sums(std::span<const ColumnTerm> terms) const {
    std::vector<DoubleDouble> totals(rows.cols);
    fold_columns<ExactSum>(
        rows, weights, threads,
        [terms](ExactSum& sum, std::int64_t col, double weight, double value) {
          sum.add(terms[col](weight, value));
        },
        [&](std::int64_t col, const ExactSum& sum) { totals[col] = sum.total(); });
    return totals;
  }
};

template <class Columns>
std::vector<ColumnMoments> moments_of(Columns columns, DoubleDouble total_weight) {
  const auto ranges = columns.column_ranges();
  std::vector<ColumnMoments> moments(ranges.size());
  std::vector<ColumnTerm> terms(ranges.size());
  const std::vector<DoubleDouble> sums = columns.column_sums(terms);
  for (std::size_t col = 0; col < ranges.size(); ++col) {
    const double min = ranges[col].min;
    const double max = ranges[col].max;
    moments[col] = {
        .min = min, .max = max, .mean = std::clamp(divide(sums[col], total_weight), min, max)};
    // Deviations are taken in units of the range, so that their squares cannot underflow.
    terms[col] = {.mean = moments[col].mean,
                  .unit = min < max ? power_of_two(std::min(-std::ilogb(max - min), 1023)) : 1};
  }
  const std::vector<DoubleDouble> squares = columns.column_sums(terms);
  for (std::size_t col = 0; col < ranges.size(); ++col) {
    moments[col].deviation = std::sqrt(divide(squares[col], total_weight)) / terms[col].unit;
  }
  return moments;
}

}  // namespace

std::vector<ColumnMoments> column_moments(const MatrixView& rows, std::span<const double> weights,
                                          const Threads& threads) {
  ExactSum total_weight{};
  for (const double weight : weights) total_weight.add(weight);
  if (weights.empty()) total_weight.add(static_cast<double>(rows.rows));
  if (rows.gpu < 0) return moments_of(HostColumns{rows, weights, threads}, total_weight.total());
  check_values(rows);
  return moments_of(GpuMatrix{rows, weights}, total_weight.total());
}

Matrix cluster_means(const MatrixView& rows, std::span<const double> weights,
                     std::span<const std::int32_t> labels, std::int64_t k, const Threads& threads) {
  if (rows.is_sparse()) return sparse_cluster_means(rows, weights, labels, k);
  // Sums are taken about one row of each cluster, so that offsets and constants cost no digits.
  const std::int64_t d = rows.cols;
  Matrix means{DType::float64, k, d};
  auto* const pivots = means.data<double>();
  std::fill_n(pivots, k * d, std::nan(""));
  const auto weight_of = [&](std::int64_t row) { return weights.empty() ? 1 : weights[row]; };
  for (std::int64_t row = 0, found = 0; row < rows.rows && found < k; ++row) {
    if (weight_of(row) == 0 || !std::isnan(pivots[labels[row] * d])) continue;
    for (std::int64_t f = 0; f < d; ++f) pivots[labels[row] * d + f] = rows(row, f);
    ++found;
  }
  const auto add_rows = [&](std::int64_t begin, std::int64_t end, int, double* sums) {
    const MatrixView view = rows;
    for (std::int64_t row = begin; row < end; ++row) {
      const double weight = weight_of(row);
      const double* pivot = pivots + labels[row] * d;
      double* record = sums + labels[row] * (d + 1);
      record[d] += weight;
      for (std::int64_t f = 0; f < d; ++f) record[f] += weight * (view(row, f) - pivot[f]);
    }
  };
  const std::vector<double> sums = threads.sum_ranges(
      rows.rows, std::max({rows.rows / 64, 16 * k, std::int64_t{4096}}), k * (d + 1), add_rows);
  for (std::int64_t c = 0; c < k; ++c) {
    for (std::int64_t f = 0; f < d; ++f) {
      pivots[c * d + f] += sums[c * (d + 1) + f] / sums[c * (d + 1) + d];
    }
  }
  return means;
}

}  // namespace covey
