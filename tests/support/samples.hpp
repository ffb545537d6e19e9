// Seeded rows for tests.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "covey/matrix.hpp"

namespace covey::testing {

Matrix matrix_of(DType dtype, std::int64_t rows, std::int64_t cols,
                 const std::function<double(std::int64_t, std::int64_t)>& value);

/// Rows of one feature.
Matrix column(const std::vector<double>& values, DType dtype = DType::float64);

std::vector<double> values_of(const MatrixView& matrix);

template <class T>
std::vector<T> to_vector(const Array<T>& values) {
  return {values.begin(), values.end()};
}

/// The kinds of data that an inexact screen gets wrong.
enum class Kind : std::uint8_t {
  blobs,
  lattice,     ///< small integers: many exact ties
  near_ties,   ///< lattice points, nudged in their last few bits
  offset,      ///< blobs around 1e9 (1e6 in float32)
  outlier,     ///< blobs and one cell of 1e30
  two_scales,  ///< half the rows a million times as far apart as the rest
  heavy_tail,
  tiny,
  huge,
};

inline constexpr int kinds = 9;

struct Sample {
  Kind kind = Kind::blobs;
  DType dtype = DType::float32;
  std::int64_t n = 0;
  std::int64_t d = 0;
  std::uint64_t seed = 0;

  Matrix rows() const;
  /// Positive weights of many sizes, and a few zeros.
  std::vector<double> weights() const;
  std::string describe() const;
};

/// 100 rows of unit variance around each of five points that are at least 10 apart.
Matrix five_blobs();

/// A seeded number in [0, count).
std::int64_t seeded_below(std::uint64_t seed, std::int64_t index, std::int64_t count);

/// `count` rows at random, with repeats, end to end.
std::vector<double> random_rows(const MatrixView& rows, std::int64_t count, std::uint64_t seed);

}  // namespace covey::testing
