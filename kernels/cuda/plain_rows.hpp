// The rows as kernels see them.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "kernels/primitives.hpp"

namespace covey::cuda {

/// Up to this many features one thread takes a row; wider rows get `distance_lanes` threads.
inline constexpr int narrow_features = 8;

/// Of the first row, in bytes.
inline constexpr int row_alignment = 16;

/// The number that a stored value stands for: a double for float64, and otherwise a float.
template <class Stored>
COVEY_HD auto widen(Stored value, DType storage) {
  if constexpr (std::is_same_v<Stored, std::uint16_t>) {
    return storage == DType::float16 ? from_float16(value) : from_bfloat16(value);
  } else if constexpr (std::is_same_v<Stored, std::uint8_t>) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

/// Stored values of a known size, indexed like an array.
template <class StoredType>
struct Values {
  using Stored = StoredType;
  using Number = std::conditional_t<std::is_same_v<Stored, double>, double, float>;

  const Stored* data;
  DType storage;

  COVEY_HD Number operator[](std::int64_t index) const { return widen(data[index], storage); }
};

/// One row, indexed like an array. Its type is a run-time branch that all threads take alike, so
/// that one kernel serves every type.
struct PlainRow {
  const void* values;
  DType storage;

  COVEY_HD double operator[](std::int64_t feature) const {
    return element(values, storage, feature);
  }

  /// Returns use(values), which takes that branch out of a loop.
  template <class Use>
  __device__ __forceinline__ auto visit(Use use) const {
    if (storage == DType::float32) return use(as<float>());
    if (storage == DType::float64) return use(as<double>());
    if (storage == DType::uint8) return use(as<std::uint8_t>());
    return use(as<std::uint16_t>());
  }

 private:
  template <class Stored>
  COVEY_HD Values<Stored> as() const {
    return {static_cast<const Stored*>(values), storage};
  }
};

/// A row-major matrix.
struct PlainRows {
  const void* data = nullptr;
  const double* weights = nullptr;
  std::int64_t n = 0;
  int d = 0;
  DType storage = DType::float64;

  COVEY_HD std::int64_t row_bytes() const { return d * size_of(storage); }
  COVEY_HD PlainRow operator[](std::int64_t row) const {
    return {static_cast<const char*>(data) + row * row_bytes(), storage};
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

COVEY_HD bool is_idle(const Assign& call, std::int64_t set) {
  return keeps_sums(call) && call.tallies[set].idle != 0;
}

/// The coordinates that screens work in: (value - origin) x scale, with the origin in the midst of
/// the rows and a power of two that makes them a few units wide. Any frame gives exact results; a
/// poor one only leaves more rows open.
struct Frame {
  /// [d] each. Unless the rows are float64, they hold the same numbers, and the scale fits a float
  /// too.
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
