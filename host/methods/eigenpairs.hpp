// Symmetric eigenproblems. Only eigenpairs.cpp includes Eigen, which is slow to compile.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace covey {

struct MatrixEntry {
  std::int32_t row = 0;
  std::int32_t column = 0;
  double value = 0;
};

struct Eigenpairs {
  /// Largest first.
  std::vector<double> values;
  /// [size, count]: each column is a vector.
  std::vector<double> vectors;
};

/// The `count` largest of a positive semi-definite matrix, given by its entries on and above the
/// diagonal.
Eigenpairs leading_eigenpairs(std::span<const MatrixEntry> upper, std::int64_t size,
                              std::int64_t count);

/// Turns points [n, d] about the origin, so that their principal axes become the coordinates'.
void turn_to_principal_axes(std::span<double> points, std::int64_t d);

}  // namespace covey
