#include "host/engine/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/engine/checks.hpp"
#include "host/engine/gpu_matrix.hpp"
#include "kernels/sum_layout.hpp"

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
  double smallest = infinity;

  void add(const Extent& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    smallest = std::min(smallest, other.smallest);
  }
};

std::vector<Extent> column_extents(const MatrixView& rows, std::span<const double> weights,
                                   const Threads& threads) {
  std::vector<Extent> extents(rows.cols);
  fold_columns<Extent>(
      rows, weights, threads,
      [](Extent& extent, std::int64_t, double, double value) {
        extent.add(
            {value, std::isnan(value) ? infinity : value, value != 0 ? std::abs(value) : infinity});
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
  Magnitudes values{.largest = 0, .smallest = infinity};
  for (const Extent& extent : column_extents(rows, weights, threads)) {
    values = {std::max({values.largest, -extent.min, extent.max}),
              std::min(values.smallest, extent.smallest)};
  }
  ClusterSums sums =
      sum_layout(center_type(rows.dtype), rows.cols, values, check_weights(weights, rows.rows));
  std::vector<std::int64_t> words(k * sums.record_words());
  sums.words = words.data();

  Matrix means{DType::float64, k, rows.cols};
  // Each worker takes a share of the clusters, so that none needs a copy of the sums.
  threads.for_ranges(
      k, ceil_div(k, threads.count()), [&](std::int64_t begin, std::int64_t end, int) {
        const ClusterSums layout = sums;
        const MatrixView view = rows;
        for (std::int64_t row = 0; row < view.rows; ++row) {
          const double weight = weights.empty() ? 1 : weights[row];
          if (labels[row] < begin || labels[row] >= end || weight == 0) continue;
          const auto add = [record = layout.record(labels[row])](
                               std::int64_t word, std::int64_t digit) { record[word] += digit; };
          layout.split_weight(weight, add);
          for (std::int64_t f = 0; f < view.cols; ++f)
            layout.split_value(weight, view(row, f), f, add);
        }
        for (std::int64_t c = begin; c < end; ++c) {
          for (std::int64_t f = 0; f < view.cols; ++f) {
            means.set(c, f, sums.count(c) > 0 ? sums.mean(c, f) : std::nan(""));
          }
        }
      });
  return means;
}

}  // namespace covey
