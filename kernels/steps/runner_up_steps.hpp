// What it would cost to give each row to its best other centre: the price of dropping a centre, and
// of Hartigan's moves.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/rows.hpp"

// Unrolled once it is vectorised, a loop over lanes keeps its arrays in registers.
#ifdef __CUDACC__
#define COVEY_LANES _Pragma("unroll")
#else
#define COVEY_LANES _Pragma("GCC unroll 4")
#endif

namespace covey {

/// A batch of centres with `width` of them side by side, so that a row meets them in vectors.
struct CenterPanels {
  static constexpr int width = 16;

  /// [sets, panels, d + 1, width]: the centres' values, which are infinite past the last centre,
  /// and then their clusters' weights.
  const double* values;
  Shape shape;

  COVEY_HD std::int64_t panels() const { return ceil_div(shape.k, width); }
  COVEY_HD std::int64_t place(std::int64_t set, std::int64_t center, std::int64_t line) const {
    return ((set * panels() + center / width) * (shape.d + 1) + line) * width + center % width;
  }
};

namespace steps {

/// For each set and each row, of weight w in cluster a, finds the cluster b that makes
///   w (D_b - D_a)  or, with `recenters`,  w (W_b / (W_b + w) D_b - W_a / (W_a - w) D_a)
/// least, W being a cluster's weight. The second is infinite for a cluster's last row.
struct FindRunnersUp {
  Rows rows;
  CenterPanels centers;
  bool recenters;
  const std::int32_t* labels;  ///< [sets, n]
  std::int32_t* others;        ///< out [sets, n]
  double* rises;               ///< out [sets, n]
  /// One less than a power of two, and at least k - 1.
  std::int64_t number_bits;

  COVEY_HD std::int64_t size() const { return centers.shape.sets * rows.n; }
  COVEY_HD std::int64_t cost() const { return centers.panels() * (rows.d + 2); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / rows.n;
    const std::int64_t row = i - set * rows.n;
    if (rows.weight(row) == 0) {
      others[i] = labels[i];
      rises[i] = recenters ? HUGE_VAL : 0;
    } else if (!rows.is_plain()) {
      find(i, set, RowOf{rows, row}, rows.weight(row));
    } else if (rows.dtype == DType::float64) {
      find(i, set, static_cast<const double*>(rows.data) + row * rows.d, rows.weight(row));
    } else {
      find(i, set, static_cast<const float*>(rows.data) + row * rows.d, rows.weight(row));
    }
  }

 private:
  static constexpr int width = CenterPanels::width;

  /// Costs are not negative, so their bits are ordered as they are. With a centre's number in the
  /// last few, one minimum finds both, and the lowest centre on a tie.
  template <class Row>
  COVEY_HD void find(std::int64_t i, std::int64_t set, const Row& row, double weight) const {
    constexpr std::int64_t never = INT64_MAX;
    const std::int64_t own = labels[i];
    const std::int64_t d = rows.d;
    std::int64_t least[width];
    COVEY_LANES
    for (std::int64_t& key : least) key = never;
    const double* line = centers.values + centers.place(set, 0, 0);
    for (std::int64_t first = 0; first < centers.shape.k; first += width, line += width) {
      double cost[width];
      const double leading = row[0];
      COVEY_LANES
      for (int lane = 0; lane < width; ++lane) cost[lane] = square(leading - line[lane]);
      line += width;
      for (std::int64_t f = 1; f < d; ++f, line += width) {
        const double value = row[f];
        COVEY_LANES
        for (int lane = 0; lane < width; ++lane) cost[lane] += square(value - line[lane]);
      }
      if (recenters) {
        COVEY_LANES
        for (int lane = 0; lane < width; ++lane) cost[lane] *= line[lane] / (line[lane] + weight);
      }
      COVEY_LANES
      for (std::int64_t lane = 0; lane < width; ++lane) {
        const std::int64_t tail = first + lane == own ? never : first + lane;
        const std::int64_t key = (same_bits<std::int64_t>(cost[lane]) & ~number_bits) | tail;
        const std::int64_t before = least[lane];
        least[lane] = key < before ? key : before;
      }
    }
    std::int64_t best = never;
    COVEY_LANES
    for (const std::int64_t key : least) best = key < best ? key : best;

    line = centers.values + centers.place(set, own, 0);
    double cost = 0;
    for (std::int64_t f = 0; f < d; ++f, line += width) cost += square(row[f] - *line);
    if (recenters) cost = *line > weight ? cost * (*line / (*line - weight)) : -HUGE_VAL;
    others[i] = static_cast<std::int32_t>(best & number_bits);
    rises[i] = weight * (same_bits<double>(best & ~number_bits) - cost);
  }

  COVEY_HD static double square(double value) { return value * value; }
};

/// Adds up each set's `values` [sets, n] by label in `parts` runs of rows, as [sets, parts, k].
struct SumByCluster {
  Shape shape;
  std::int64_t n;
  std::int64_t parts;
  const std::int32_t* labels;
  const double* values;
  double* sums;

  COVEY_HD std::int64_t size() const { return shape.sets * parts; }
  COVEY_HD std::int64_t cost() const { return ceil_div(n, parts); }
  COVEY_HD void operator()(std::int64_t i) const {
    double* own = sums + i * shape.k;
    for (std::int64_t c = 0; c < shape.k; ++c) own[c] = 0;
    const std::int64_t first = i / parts * n;
    const std::int64_t end = first + (i % parts + 1) * n / parts;
    for (std::int64_t j = first + i % parts * n / parts; j < end; ++j) own[labels[j]] += values[j];
  }
};

}  // namespace steps
}  // namespace covey
