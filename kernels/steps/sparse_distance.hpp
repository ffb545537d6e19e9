// The squared distance of a sparse row x from a dense centre c, at a cost that follows the number
// of values that x stores. With each sum taken in float64, by rising feature, products rounded
// apart:
//
//   D = (|x|^2 + |c|^2) - 2 x.c
//
// Where that cancels to less than 2^-10 of the first term, it is instead
//
//   D = sum of (x - c)^2 where x is not 0  +  (|c|^2 - sum of c^2 there)
//
// with both sums of c^2 in 106 bits. So a row on a centre is at 0, and offsets cost no digits.
#pragma once

#include <cstdint>

#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// A batch of centres, transposed in panels of eight so that one stored value meets a cache line.
struct SparseDistances {
  static constexpr int width = 8;

  Rows rows;
  const double* row_squares;  ///< [n]
  Shape shape;
  double* values;         ///< [sets, panels, d, width], with zeros past k
  DoubleDouble* squares;  ///< [sets, panels, width]
  /// The values that a row stores on average, rounded up.
  std::int64_t row_length;

  COVEY_HD std::int64_t panels() const { return ceil_div(shape.k, width); }
  COVEY_HD std::int64_t row_cost() const { return panels() * (row_length + width); }

  /// Calls visit(centre, distance) for the centres of one panel, in order.
  template <class Visit>
  COVEY_HD void for_panel(std::int64_t row, std::int64_t set, std::int64_t panel,
                          Visit visit) const {
    const double* const centers = values + (set * panels() + panel) * shape.d * width;
    const DoubleDouble* const own = squares + (set * panels() + panel) * width;
    double distances[width] = {};
    rows.for_stored(row, [&](std::int64_t f, double value) {
      for (int i = 0; i < width; ++i) distances[i] += value * centers[f * width + i];
    });
    unsigned cancelled = 0;
    for (int i = 0; i < width; ++i) {
      const double both = row_squares[row] + own[i].rounded();
      distances[i] = both - 2 * distances[i];
      cancelled |= distances[i] < both * 0x1p-10 ? 1U << i : 0U;
    }
    for (int lane = 0; cancelled >> lane != 0; ++lane) {
      if ((cancelled >> lane & 1) == 0) continue;
      const double distance = by_differences(row, centers + lane, own[lane]);
      for (int i = 0; i < width; ++i) distances[i] = i == lane ? distance : distances[i];
    }
    for (int i = 0; i < width; ++i) {
      if (panel * width + i < shape.k) visit(panel * width + i, distances[i]);
    }
  }

  template <class Visit>
  COVEY_HD void for_centers(std::int64_t row, std::int64_t set, Visit visit) const {
    for (std::int64_t panel = 0; panel < panels(); ++panel) for_panel(row, set, panel, visit);
  }

  COVEY_HD double to(std::int64_t row, std::int64_t set, std::int64_t center) const {
    double found = 0;
    for_panel(row, set, center / width,
              [&](std::int64_t c, double distance) { found = c == center ? distance : found; });
    return found;
  }

  struct Nearest {
    std::int32_t center = 0;
    double distance = HUGE_VAL;
    /// To the centre that was asked about.
    double other = 0;
  };

  COVEY_HD Nearest nearest(std::int64_t row, std::int64_t set, std::int64_t other = -1) const {
    Nearest found;
    for_centers(row, set, [&](std::int64_t c, double distance) {
      found.other = c == other ? distance : found.other;
      found.center = distance < found.distance ? static_cast<std::int32_t>(c) : found.center;
      found.distance = distance < found.distance ? distance : found.distance;
    });
    return found;
  }

  COVEY_HD double by_differences(std::int64_t row, const double* center, DoubleDouble all) const {
    double differences = 0;
    DoubleDouble met;
    rows.for_stored(row, [&](std::int64_t f, double value) {
      if (value == 0) return;
      const double coordinate = center[f * width];
      differences += (value - coordinate) * (value - coordinate);
      met.add(coordinate * coordinate);
    });
    const double rest = (all.hi - met.hi) + (all.lo - met.lo);
    return rest > 0 ? differences + rest : differences;
  }
};

}  // namespace covey
