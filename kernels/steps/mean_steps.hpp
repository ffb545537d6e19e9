// Sums of rows by cluster, for labels that no assignment made. The rows are cut into parts by their
// number alone, and each part is added up in order, so every back end gives the same bits.
#pragma once

#include <cstdint>

#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/typed_row.hpp"

namespace covey {

/// Eight neighbouring columns. After a row's features comes a 1, whose sum is the weight.
struct ColumnRun {
  static constexpr std::int64_t width = 8;
  double values[width];

  COVEY_HD static ColumnRun of(const Rows& rows, std::int64_t row, std::int64_t first) {
    return with_row(rows, row, [&](const auto& features) {
      ColumnRun run{};
      if (first + width <= rows.d) {
        for (int i = 0; i < width; ++i) run.values[i] = features[first + i];
        return run;
      }
      for (int i = 0; i < width; ++i) {
        run.values[i] = first + i < rows.d ? features[first + i] : (first + i == rows.d ? 1 : 0);
      }
      return run;
    });
  }
};

/// A DoubleDouble for each column of a run.
struct RunSum {
  double hi[ColumnRun::width];
  double lo[ColumnRun::width];

  COVEY_HD void add(double weight, const ColumnRun& run) {
    for (int i = 0; i < ColumnRun::width; ++i) {
      const double product = weight * run.values[i];
      DoubleDouble sum{hi[i], lo[i] + fma(weight, run.values[i], -product)};
      sum.add(product);
      hi[i] = sum.hi;
      lo[i] = sum.lo;
    }
  }
};

/// [parts, runs, k]. An item is one run of one part.
struct PartSums {
  RunSum* sums;
  std::int64_t parts;
  std::int64_t runs;
  std::int64_t k;

  COVEY_HD std::int64_t items() const { return parts * runs; }
  COVEY_HD std::int64_t first_column(std::int64_t item) const {
    return item % runs * ColumnRun::width;
  }
  /// Where the item's part of n rows begins or, with `next` 1, ends.
  COVEY_HD std::int64_t row_of(std::int64_t item, std::int64_t n, int next = 0) const {
    return (item / runs + next) * n / parts;
  }
};

namespace steps {

/// Adds each row whose label is not negative or, with `about`, its squared offsets from its centre.
struct SumByLabel {
  Rows rows;
  const std::int32_t* labels;
  const double* about;  ///< [k, d] or null
  PartSums out;

  COVEY_HD std::int64_t size() const { return out.items(); }
  COVEY_HD std::int64_t cost() const { return ceil_div(rows.n, out.parts) * ColumnRun::width; }
  COVEY_HD void operator()(std::int64_t item) const {
    const std::int64_t first = out.first_column(item);
    const std::int64_t end = out.row_of(item, rows.n, 1);
    for (std::int64_t row = out.row_of(item, rows.n); row < end; ++row) {
      const std::int32_t label = labels[row];
      if (label < 0) continue;
      ColumnRun run = ColumnRun::of(rows, row, first);
      if (about != nullptr) square_offsets(run, about + label * rows.d, first);
      out.sums[item * out.k + label].add(rows.weight(row), run);
    }
  }

  COVEY_HD void square_offsets(ColumnRun& run, const double* center, std::int64_t first) const {
    for (int i = 0; i < ColumnRun::width; ++i) {
      const double offset = run.values[i] - (first + i < rows.d ? center[first + i] : 0);
      run.values[i] = offset * offset;
    }
  }
};

/// Adds up the parts, into totals [runs, k, ColumnRun::width].
struct FoldParts {
  PartSums parts;
  DoubleDouble* totals;

  COVEY_HD std::int64_t size() const { return parts.runs * parts.k * ColumnRun::width; }
  COVEY_HD std::int64_t cost() const { return parts.parts; }
  COVEY_HD void operator()(std::int64_t i) const {
    DoubleDouble total;
    for (std::int64_t part = 0; part < parts.parts; ++part) {
      const RunSum& sum = parts.sums[part * parts.runs * parts.k + i / ColumnRun::width];
      total.add(sum.hi[i % ColumnRun::width]);
      total.lo += sum.lo[i % ColumnRun::width];
    }
    totals[i] = {.hi = total.hi};
    totals[i].add(total.lo);
  }
};

}  // namespace steps
}  // namespace covey
