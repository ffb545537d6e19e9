// Sums of rows by cluster, for labels that no assignment made. The rows are cut into parts by their
// number alone, and each part is added up in order, so every back end gives the same bits.
#pragma once

#include <cstdint>

#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// [parts, k, d + 1]: the weighted sum of each feature, and last the weight.
struct PartSums {
  /// The columns of one item.
  static constexpr std::int64_t run = 8;

  DoubleDouble* sums;
  std::int64_t parts;
  std::int64_t k;
  std::int64_t d;

  COVEY_HD std::int64_t runs() const { return ceil_div(d + 1, run); }
  COVEY_HD DoubleDouble* of(std::int64_t part, std::int64_t cluster) const {
    return sums + (part * k + cluster) * (d + 1);
  }

  /// Adds one run of the columns of `values`.
  template <class Values>
  COVEY_HD void add(std::int64_t item, std::int64_t cluster, double weight,
                    const Values& values) const {
    DoubleDouble* sum = of(item / runs(), cluster);
    const std::int64_t first = item % runs() * run;
    for (std::int64_t f = first; f < first + run && f <= d; ++f) {
      const double value = f < d ? values[f] : 1;
      const double product = weight * value;
      sum[f].add(product);
      sum[f].lo += fma(weight, value, -product);
    }
  }
};

namespace steps {

/// Adds each row whose label is not negative or, with `about`, its squared offsets from its centre.
struct SumByLabel {
  Rows rows;
  const std::int32_t* labels;
  const double* about;  ///< [k, d] or null
  PartSums out;

  struct Terms {
    RowOf row;
    const double* center;

    COVEY_HD double operator[](std::int64_t f) const {
      if (center == nullptr) return row[f];
      const double offset = row[f] - center[f];
      return offset * offset;
    }
  };

  COVEY_HD std::int64_t size() const { return out.parts * out.runs(); }
  COVEY_HD std::int64_t cost() const { return ceil_div(rows.n, out.parts) * PartSums::run; }
  COVEY_HD void operator()(std::int64_t item) const {
    const std::int64_t part = item / out.runs();
    const std::int64_t end = (part + 1) * rows.n / out.parts;
    for (std::int64_t row = part * rows.n / out.parts; row < end; ++row) {
      const std::int32_t label = labels[row];
      if (label < 0) continue;
      const double* center = about != nullptr ? about + label * rows.d : nullptr;
      out.add(item, label, rows.weight(row), Terms{{rows, row}, center});
    }
  }
};

/// Adds every part to the first.
struct FoldParts {
  PartSums parts;

  COVEY_HD std::int64_t size() const { return parts.k * (parts.d + 1); }
  COVEY_HD std::int64_t cost() const { return parts.parts; }
  COVEY_HD void operator()(std::int64_t i) const {
    DoubleDouble total = parts.sums[i];
    for (std::int64_t part = 1; part < parts.parts; ++part) {
      total.add(parts.of(part, 0)[i].hi);
      total.lo += parts.of(part, 0)[i].lo;
    }
    parts.sums[i] = {.hi = total.hi};
    parts.sums[i].add(total.lo);
  }
};

}  // namespace steps
}  // namespace covey
