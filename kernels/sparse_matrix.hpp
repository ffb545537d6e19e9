// Sparse matrices that own their values.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "covey/matrix.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// A matrix of float32 or float64 whose rows' lengths are known, and whose values are to be set.
class SparseBuilder {
 public:
  SparseBuilder(DType dtype, std::span<const std::int64_t> lengths, std::int64_t cols);

  std::int64_t start(std::int64_t row) const { return matrix_.view().sparse.starts[row]; }

  /// `place` counts among the stored values. Threads may set different ones at once.
  void set(std::int64_t place, std::int64_t column, double value) const {
    columns_[place] = static_cast<std::int32_t>(column);
    if (matrix_.dtype() == DType::float32) {
      matrix_.data<float>()[place] = static_cast<float>(value);
    } else {
      matrix_.data<double>()[place] = value;
    }
  }

  const Matrix& matrix() const { return matrix_; }

 private:
  Matrix matrix_;
  std::int32_t* columns_;
};

/// Of `stored` values with their index.
constexpr std::int64_t sparse_bytes(std::int64_t rows, std::int64_t stored, DType dtype) {
  return 8 * (rows + 1) + stored * (4 + size_of(dtype));
}

// These take sparse rows in host memory, and copy the values that Rows::at gives.

Matrix sparse_excerpt(const Rows& rows, std::span<const std::int64_t> numbers);

/// One row for each feature.
Matrix sparse_transpose(const Rows& rows);

}  // namespace covey
