// Steps that prepare a matrix where it lies, before any back end is bound to it. Those that work
// on columns have parts x d items: each takes one feature of every `parts`-th row.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/distance.hpp"
#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// Calls visit(weight, value) for the rows of positive weight that item `i` takes.
template <class Visit>
COVEY_HD void for_column_part(const Rows& rows, std::int64_t parts, std::int64_t i, Visit visit) {
  const std::int64_t feature = i % rows.d;
  for (std::int64_t row = i / rows.d; row < rows.n; row += parts) {
    const double weight = rows.weight(row);
    if (weight != 0) visit(weight, rows.at(row, feature));
  }
}

/// What a value adds to its column's sum: weight x value or, with a `unit`, weight x the square of
/// its deviation in that unit.
struct ColumnTerm {
  double mean = 0;
  double unit = 0;

  COVEY_HD double operator()(double weight, double value) const {
    if (unit == 0) return weight * value;
    const double deviation = (value - mean) * unit;
    return weight * deviation * deviation;
  }
};

/// Keys are ordered as the numbers are.
COVEY_HD std::uint64_t key_of(double number) {
  const auto bits = same_bits<std::uint64_t>(number);
  return bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63;
}

COVEY_HD double number_of(std::uint64_t key) {
  return same_bits<double>(key >> 63 != 0 ? key << 1 >> 1 : ~key);
}

/// A row's squared distance from the origin: the same bits whether it is dense or sparse.
COVEY_HD double squared_length(const Rows& rows, std::int64_t row) {
  struct Origin {
    COVEY_HD double operator[](std::int64_t /*feature*/) const { return 0; }
  };
  if (!rows.is_sparse()) return squared_distance(RowOf{rows, row}, Origin{}, rows.d);
  double lane[distance_lanes] = {};
  rows.for_stored(row, [&](int f, double value) {
    // A computed index would put the lanes in a GPU's local memory.
    for (int i = 0; i < distance_lanes; ++i) lane[i] += f % distance_lanes == i ? value * value : 0;
  });
  return fold_lanes(lane);
}

/// One over a row's length, or 0 if it has none.
COVEY_HD double inverse_length(const Rows& rows, std::int64_t row) {
  const double squared = squared_length(rows, row);
  if (squared > 0x1p-900) return 1 / sqrt(squared);
  double lifted = 0;  // the squares underflow
  const auto lift = [&](std::int64_t /*feature*/, double value) {
    lifted += (value * 0x1p600) * (value * 0x1p600);
  };
  if (rows.is_sparse()) rows.for_stored(row, lift);
  for (std::int64_t f = 0; f < rows.d && !rows.is_sparse(); ++f) lift(f, rows.at(row, f));
  const double length = sqrt(lifted) * 0x1p-600;
  return length > 0x1p-1020 ? 1 / length : 0;
}

namespace steps {

/// Writes the rows' values, row-major and of type `rows.packed_type()`.
struct PackRows {
  Rows rows;
  void* out;

  COVEY_HD std::int64_t size() const { return rows.n * rows.d; }
  COVEY_HD void operator()(std::int64_t i) const { write(i / rows.d, i % rows.d, i); }

  COVEY_HD void write(std::int64_t row, std::int64_t feature, std::int64_t place) const {
    const std::int64_t index = row * rows.row_stride + feature * rows.column_stride;
    const std::int64_t bytes = size_of(rows.packed_type());
    if (bytes == 8) {
      static_cast<double*>(out)[place] = rows.at(row, feature);
    } else if (bytes == 4) {
      static_cast<float*>(out)[place] = static_cast<float>(rows.at(row, feature));
    } else if (bytes == 2) {
      static_cast<std::uint16_t*>(out)[place] = static_cast<const std::uint16_t*>(rows.data)[index];
    } else {
      static_cast<std::uint8_t*>(out)[place] = static_cast<const std::uint8_t*>(rows.data)[index];
    }
  }
};

struct InverseLengths {
  Rows rows;
  double* out;

  COVEY_HD std::int64_t size() const { return rows.n; }
  COVEY_HD std::int64_t cost() const { return rows.d; }
  COVEY_HD void operator()(std::int64_t row) const { out[row] = inverse_length(rows, row); }
};

/// found[part] is the first of the places part, part + parts and so on, counted in row-major order,
/// whose value is NaN or beyond `limit` in size; if there is none, it lies past the end.
struct FindBeyond {
  Rows rows;
  double limit;
  std::int64_t parts;
  std::int64_t* found;

  COVEY_HD std::int64_t size() const { return parts; }
  COVEY_HD std::int64_t cost() const { return ceil_div(rows.n * rows.d, parts); }
  COVEY_HD void operator()(std::int64_t part) const {
    std::int64_t i = part;
    while (i < rows.n * rows.d && fabs(rows.at(i / rows.d, i % rows.d)) <= limit) i += parts;
    found[part] = i;
  }
};

/// Adds each column's terms to sums[copies, d]. Several copies keep the atomics apart.
struct SumColumns {
  Rows rows;
  std::int64_t parts;
  const ColumnTerm* terms;
  std::int64_t copies;
  ExactSum* sums;

  COVEY_HD std::int64_t size() const { return parts * rows.d; }
  COVEY_HD std::int64_t cost() const { return ceil_div(rows.n, parts); }
  COVEY_HD void operator()(std::int64_t i) const {
    const ColumnTerm term = terms[i % rows.d];
    ExactSum& sum = sums[i % (copies * rows.d)];
    for_column_part(rows, parts, i,
                    [&](double weight, double value) { sum.add_atomically(term(weight, value)); });
  }
};

/// One pass of a radix selection. For each column and each of its `searches`, it counts by their
/// byte at `shift` the keys whose higher bytes are those of the search's prefix.
struct CountKeyBytes {
  static constexpr std::int64_t buckets = 256;

  Rows rows;
  std::int64_t parts;
  std::int64_t searches;
  int shift;
  const std::uint64_t* prefixes;  ///< [d, searches]
  std::int64_t* counts;           ///< [d, searches, buckets]

  COVEY_HD std::int64_t size() const { return parts * rows.d; }
  COVEY_HD std::int64_t cost() const { return searches * ceil_div(rows.n, parts); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t first = i % rows.d * searches;
    for_column_part(rows, parts, i, [&](double /*weight*/, double value) {
      const std::uint64_t key = key_of(value);
      for (std::int64_t search = first; search < first + searches; ++search) {
        if ((key ^ prefixes[search]) >> shift >= buckets) continue;
        atomic_add(&counts[search * buckets + (key >> shift) % buckets], 1);
      }
    });
  }
};

}  // namespace steps
}  // namespace covey
