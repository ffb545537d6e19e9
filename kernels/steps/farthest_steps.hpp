// Finding the row that is farthest from the centres so far.
#pragma once

#include <cstdint>

#include "kernels/steps/dissimilarity.hpp"
#include "kernels/steps/rows.hpp"

namespace covey::steps {

struct MeasureToPoint {
  Rows rows;
  Dissimilarity dissimilarity;
  const double* point;
  double* out;

  COVEY_HD std::int64_t size() const { return rows.n; }
  COVEY_HD std::int64_t cost() const { return rows.d; }
  COVEY_HD void operator()(std::int64_t row) const {
    out[row] = dissimilarity(RowOf{rows, row}, point, rows.d);
  }
};

/// Lowers `nearest` to `latest`, and finds in each part the first row where it is largest.
struct FindFarthestInParts {
  std::int64_t n;
  std::int64_t parts;
  const double* latest;
  double* nearest;
  std::int64_t* farthest;

  COVEY_HD std::int64_t size() const { return parts; }
  COVEY_HD std::int64_t cost() const { return ceil_div(n, parts); }
  COVEY_HD void operator()(std::int64_t part) const {
    std::int64_t found = part * n / parts;
    double largest = -1;
    for (std::int64_t row = found, end = (part + 1) * n / parts; row < end; ++row) {
      const double value = latest[row] < nearest[row] ? latest[row] : nearest[row];
      nearest[row] = value;
      if (value <= largest) continue;
      largest = value;
      found = row;
    }
    farthest[part] = found;
  }
};

/// Leaves the first farthest row of all in farthest[0].
struct FindFarthest {
  std::int64_t parts;
  const double* nearest;
  std::int64_t* farthest;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    std::int64_t found = farthest[0];
    for (std::int64_t part = 1; part < parts; ++part) {
      if (nearest[farthest[part]] > nearest[found]) found = farthest[part];
    }
    farthest[0] = found;
  }
};

}  // namespace covey::steps
