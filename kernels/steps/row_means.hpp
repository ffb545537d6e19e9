#pragma once

#include <cstdint>

#include "kernels/steps/rows.hpp"

namespace covey {

/// The mean of a row's scaled values, before they are rounded to the rows' type. It is taken about
/// the first, so that a constant row has exactly its own value as its mean.
COVEY_HD double row_mean(const Rows& rows, std::int64_t row) {
  const auto scaled = [&](std::int64_t f) {
    const double value = rows.stored(row, f);
    return rows.shift != nullptr ? (value - rows.shift[f]) * rows.factor[f] : value;
  };
  const double first = scaled(0);
  double total = 0;
  for (std::int64_t f = 1; f < rows.d; ++f) total += scaled(f) - first;
  return first + total / static_cast<double>(rows.d);
}

namespace steps {

struct RowMeans {
  Rows rows;
  double* out;

  COVEY_HD std::int64_t size() const { return rows.n; }
  COVEY_HD std::int64_t cost() const { return rows.d; }
  COVEY_HD void operator()(std::int64_t row) const { out[row] = row_mean(rows, row); }
};

}  // namespace steps
}  // namespace covey
