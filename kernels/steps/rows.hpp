#pragma once

#include <cstdint>

#include "covey/matrix.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {

/// Limits that keep integer sums, and indices within one row or one set, from overflowing.
inline constexpr std::int64_t max_rows = 2'000'000'000;
inline constexpr std::int64_t max_dims = 1'000'000;

COVEY_HD double round_to(DType dtype, double value) {
  return dtype == DType::float32 ? static_cast<float>(value) : value;
}

/// The rows being clustered. `at` defines their values for every back end: it converts, scales
/// and normalises on load, so the caller's array is neither copied nor changed.
struct Rows {
  const void* data = nullptr;
  /// float32 or float64: the type of the values, and of the centres.
  DType dtype = DType::float64;
  /// What `data` holds where `dtype` is float32.
  DType narrow = DType::float32;
  /// The GPU that holds the caller's `data`, or -1. The other arrays are the host's until bound.
  int gpu = -1;
  std::int64_t n = 0;
  std::int64_t d = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 1;
  const double* shift = nullptr;       ///< [d] or null
  const double* factor = nullptr;      ///< [d], with `shift`
  const double* row_factor = nullptr;  ///< [n] or null
  const double* row_shift = nullptr;   ///< [n] or null, with `row_factor`
  const double* weights = nullptr;     ///< [n] or null
  /// Sparse rows have strides of 0, and neither `shift` nor `row_shift`. `at` searches their row,
  /// so whatever reads many of them goes through `for_stored`.
  SparseIndex sparse;

  COVEY_HD bool is_sparse() const { return sparse.starts != nullptr; }
  COVEY_HD DType storage() const { return dtype == DType::float64 ? dtype : narrow; }

  COVEY_HD double stored(std::int64_t row, std::int64_t feature) const {
    std::int64_t place = row * row_stride + feature * column_stride;
    if (is_sparse()) {
      place = sparse.find(row, feature);
      if (place < 0) return 0;
    }
    return element(data, storage(), place);
  }

  /// Always a value of type `dtype`.
  COVEY_HD double at(std::int64_t row, std::int64_t feature) const {
    double value = stored(row, feature);
    if (shift != nullptr) value = (value - shift[feature]) * factor[feature];
    if (row_shift != nullptr) value -= row_shift[row];
    if (row_factor != nullptr) value *= row_factor[row];
    return round_to(dtype, value);
  }

  /// Calls visit(feature, what `at` gives) for the values that a sparse row stores, in order.
  template <class Visit>
  COVEY_HD void for_stored(std::int64_t row, Visit visit) const {
    const double scale = row_factor != nullptr ? row_factor[row] : 1;
    for (std::int64_t i = sparse.starts[row], end = sparse.starts[row + 1]; i < end; ++i) {
      visit(sparse.columns[i], round_to(dtype, element(data, storage(), i) * scale));
    }
  }

  COVEY_HD double weight(std::int64_t row) const { return weights != nullptr ? weights[row] : 1.0; }

  COVEY_HD bool is_scaled() const { return shift != nullptr || row_factor != nullptr; }
  COVEY_HD bool is_row_major() const { return column_stride == 1 && row_stride == d; }
  /// Whether `data` is a row-major array of the very values that `at` returns.
  COVEY_HD bool is_plain() const { return storage() == dtype && !is_scaled() && is_row_major(); }
  /// The narrowest type that is sure to hold those values.
  COVEY_HD DType packed_type() const { return is_scaled() ? dtype : storage(); }

  const void* address(std::int64_t row, std::int64_t feature) const {
    return static_cast<const char*>(data) +
           (row * row_stride + feature * column_stride) * size_of(storage());
  }

  Rows unscaled() const {
    Rows rows = *this;
    rows.shift = rows.factor = rows.row_factor = rows.row_shift = nullptr;
    return rows;
  }
};

inline Rows rows_of(const MatrixView& view) {
  return {.data = view.data,
          .dtype = center_type(view.dtype),
          .narrow = view.dtype,
          .gpu = view.gpu,
          .n = view.rows,
          .d = view.cols,
          .row_stride = view.row_stride,
          .column_stride = view.col_stride,
          .sparse = view.sparse};
}

/// One row, indexed like an array.
struct RowOf {
  const Rows& rows;
  std::int64_t row;

  COVEY_HD double operator[](std::int64_t feature) const { return rows.at(row, feature); }
};

struct Shape {
  std::int64_t sets = 1;
  std::int64_t k = 1;
  std::int64_t d = 1;

  COVEY_HD std::int64_t centers() const { return sets * k; }
  COVEY_HD std::int64_t values() const { return sets * k * d; }
};

/// A batch [sets, k, d]. It is held in float64 whatever the rows' type, and any finite values may
/// stand in it: a model fitted to float64 rows also labels float32 ones.
struct Centers {
  double* values = nullptr;
  Shape shape;

  COVEY_HD double* at(std::int64_t set, std::int64_t center) const {
    return values + (set * shape.k + center) * shape.d;
  }
};

}  // namespace covey
