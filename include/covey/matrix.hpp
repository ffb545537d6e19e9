#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "covey/array.hpp"
#include "covey/dtype.hpp"

namespace covey {

/// Which values of a sparse matrix are stored, row by row (CSR). All others are zero.
struct SparseIndex {
  /// [rows + 1], from 0: row r has the stored values from starts[r] up to starts[r + 1].
  const std::int64_t* starts = nullptr;
  /// The column of each stored value, rising within a row.
  const std::int32_t* columns = nullptr;

  /// The place of a cell among the stored values, or -1.
  constexpr std::int64_t find(std::int64_t row, std::int64_t col) const {
    for (std::int64_t low = starts[row], high = starts[row + 1]; low < high;) {
      const std::int64_t middle = (low + high) >> 1;
      if (columns[middle] == col) return middle;
      if (columns[middle] < col) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -1;
  }
};

/// The caller's numbers, one point a row. They are read in place and never changed.
struct MatrixView {
  const void* data = nullptr;
  DType dtype = DType::float64;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  /// Strides count elements and may be negative. The constructors assume row-major order.
  std::int64_t row_stride = 0;
  std::int64_t col_stride = 1;
  /// The GPU whose memory `data` points into, or -1 for the host's. Rows on a GPU must be ready
  /// for work on its legacy default stream.
  int gpu = -1;
  /// For sparse rows, which are in host memory: `data` then holds only the stored values.
  SparseIndex sparse;

  MatrixView() = default;
  MatrixView(const void* values, DType type, std::int64_t n_rows, std::int64_t n_cols)
      : data(values), dtype(type), rows(n_rows), cols(n_cols), row_stride(n_cols) {}
  MatrixView(const float* values, std::int64_t n_rows, std::int64_t n_cols)
      : MatrixView(values, DType::float32, n_rows, n_cols) {}
  MatrixView(const double* values, std::int64_t n_rows, std::int64_t n_cols)
      : MatrixView(values, DType::float64, n_rows, n_cols) {}

  /// Sparse rows, as SciPy's `data`, `indices` and `indptr`.
  template <class T>
  static MatrixView csr(const T* values, const std::int32_t* columns, const std::int64_t* starts,
                        std::int64_t n_rows, std::int64_t n_cols) {
    MatrixView view{values, n_rows, n_cols};
    view.row_stride = view.col_stride = 0;
    view.sparse = {starts, columns};
    return view;
  }

  bool is_sparse() const { return sparse.starts != nullptr; }
  /// The number of values in `data`.
  std::int64_t stored() const { return is_sparse() ? sparse.starts[rows] : rows * cols; }

  /// For host memory only.
  double operator()(std::int64_t row, std::int64_t col) const {
    if (!is_sparse()) return element(data, dtype, row * row_stride + col * col_stride);
    const std::int64_t place = sparse.find(row, col);
    return place < 0 ? 0 : element(data, dtype, place);
  }
};

/// A row-major matrix of float32 or float64 that owns its numbers. Copies share them.
class Matrix {
 public:
  Matrix() = default;
  /// The elements are left uninitialised.
  Matrix(DType dtype, std::int64_t rows, std::int64_t cols)
      : memory_(allocate_host(rows * cols * size_of(dtype))),
        view_(memory_.get(), dtype, rows, cols) {}
  /// Any view, even a sparse one, with what keeps it alive. `memory` points at its values.
  Matrix(std::shared_ptr<void> memory, const MatrixView& view)
      : memory_(std::move(memory)), view_(view) {}

  DType dtype() const { return view_.dtype; }
  std::int64_t rows() const { return view_.rows; }
  std::int64_t cols() const { return view_.cols; }
  const MatrixView& view() const { return view_; }
  operator MatrixView() const { return view_; }
  double operator()(std::int64_t row, std::int64_t col) const { return view_(row, col); }

  /// T must be the type that `dtype()` names.
  template <class T>
  T* data() const {
    return static_cast<T*>(memory_.get());
  }

  /// Stores `value`, rounded to the matrix's type. Not for sparse rows.
  void set(std::int64_t row, std::int64_t col, double value) const {
    if (dtype() == DType::float32) {
      data<float>()[row * cols() + col] = static_cast<float>(value);
    } else {
      data<double>()[row * cols() + col] = value;
    }
  }

 private:
  std::shared_ptr<void> memory_;
  MatrixView view_;
};

}  // namespace covey
