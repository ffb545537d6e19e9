// The rows as kernels see them.
#pragma once

#include <cstdint>

#include "kernels/primitives.hpp"

namespace covey::cuda {

/// Up to this many features one thread takes a row; wider rows get `distance_lanes` threads.
inline constexpr int narrow_features = 8;

/// One row, indexed like an array. Its type is a run-time branch that all threads take alike,
/// which halves the number of kernels.
struct PlainRow {
  const void* values;
  bool is_float;

  COVEY_HD double operator[](std::int64_t feature) const {
    return is_float ? static_cast<const float*>(values)[feature]
                    : static_cast<const double*>(values)[feature];
  }
};

/// A row-major matrix, followed by zeros up to a multiple of 16 bytes.
struct PlainRows {
  const void* data = nullptr;
  const double* weights = nullptr;
  std::int64_t n = 0;
  int d = 0;
  bool is_float = false;

  COVEY_HD std::int64_t row_bytes() const { return std::int64_t{d} * (is_float ? 4 : 8); }
  COVEY_HD PlainRow operator[](std::int64_t row) const {
    return {static_cast<const char*>(data) + row * row_bytes(), is_float};
  }
  COVEY_HD double weight(std::int64_t row) const { return weights != nullptr ? weights[row] : 1.0; }
};

/// Some of the rows for each set, in any order: the first counts[set] of rows[set, n].
struct RowList {
  int* rows = nullptr;
  int* counts = nullptr;
};

COVEY_HD bool keeps_sums(const Assign& call) {
  return call.sums.words != nullptr;
}

/// The coordinates that screens work in: (value - origin) x scale, with the origin in the midst of
/// the rows and a power of two that makes them a few units wide. Any frame gives exact results; a
/// poor one only leaves more rows open.
struct Frame {
  /// [d] each. For float32 rows they hold the same numbers, and the scale fits a float too.
  const double* origin = nullptr;
  const float* float_origin = nullptr;
  double scale = 1;

  template <class T>
  COVEY_HD const T* origin_as() const {
    if constexpr (sizeof(T) == sizeof(float)) {
      return float_origin;
    } else {
      return origin;
    }
  }
};

/// Errs by one float32 rounding (and one of float64), unless it overflows to infinity.
template <class T>
COVEY_HD float into_frame(T value, T origin, T scale) {
  return static_cast<float>((value - origin) * scale);
}

}  // namespace covey::cuda
