// Steps that read rows and serve any method.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/distance.hpp"
#include "kernels/steps/rows.hpp"

namespace covey::steps {

/// Copies row chosen[i] into out[i], for i below `count`. A negative number is passed over.
struct GatherRows {
  Rows rows;
  const std::int64_t* chosen;
  std::int64_t count;
  double* out;

  COVEY_HD std::int64_t size() const { return count * rows.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t row = chosen[i / rows.d];
    if (row >= 0) out[i] = rows.at(row, i % rows.d);
  }
};

/// Picks rows by a hash of their values, so that the sample is the same in any row order.
/// `found` counts on past `capacity`; the order of `chosen` is arbitrary.
struct SampleByContent {
  Rows rows;
  /// One over the rows' largest power of two, so that a change of scale keeps the sample.
  double unit;
  std::uint64_t largest_hash;
  std::int64_t capacity;
  std::int64_t* found;
  std::int64_t* chosen;

  COVEY_HD std::int64_t size() const { return rows.n; }
  COVEY_HD std::int64_t cost() const { return rows.d; }
  COVEY_HD void operator()(std::int64_t row) const {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    std::uint64_t hash = 0;
    for (std::int64_t f = 0; f < rows.d; ++f) {
      const auto bits = same_bits<std::uint64_t>(rows.at(row, f) * unit);
      const std::uint64_t mixed = (bits ^ bits >> 32 ^ (f + 1) * odd) * odd;
      hash += mixed ^ mixed >> 29;
    }
    hash = (hash ^ hash >> 31 ^ odd) * odd;
    if (hash > largest_hash || rows.weight(row) == 0) return;
    const std::int64_t slot = atomic_add(found, 1);
    if (slot < capacity) chosen[slot] = row;
  }
};

/// The least and greatest value of each feature in each of `parts` runs of rows, as [parts, d].
/// Rows of no weight are left out.
struct FindRanges {
  Rows rows;
  std::int64_t parts;
  double* low;
  double* high;

  COVEY_HD std::int64_t size() const { return parts * rows.d; }
  COVEY_HD std::int64_t cost() const { return ceil_div(rows.n, parts); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t part = i / rows.d;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    for (std::int64_t row = part * rows.n / parts; row < (part + 1) * rows.n / parts; ++row) {
      if (rows.weight(row) == 0) continue;
      const double value = rows.at(row, i % rows.d);
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    }
    low[i] = least;
    high[i] = greatest;
  }
};

/// out[i, c] is the exact squared distance from row first + i to centre c of the first set.
struct ExactDistances {
  Rows rows;
  Centers centers;
  std::int64_t first;
  std::int64_t count;
  double* out;

  COVEY_HD std::int64_t size() const { return count * centers.shape.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t k = centers.shape.k;
    out[i] = squared_distance(RowOf{rows, first + i / k}, centers.at(0, i % k), rows.d);
  }
};

}  // namespace covey::steps
