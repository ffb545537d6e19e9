#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "covey/matrix.hpp"
#include "kernels/buffer.hpp"
#include "kernels/steps/matrix_steps.hpp"

namespace covey {

/// A row-major copy of a matrix in host memory, in the same type.
struct HostCopy {
  Array<std::byte> memory;
  MatrixView view;
};

/// What the host has to know of a caller's matrix on a GPU before a fit, worked out on that GPU.
/// Each answer has the bits that the same matrix in host memory would give.
class GpuMatrix {
 public:
  /// Column statistics leave out the rows of no weight. `weights` are in host memory, or empty.
  explicit GpuMatrix(const MatrixView& matrix, std::span<const double> weights = {});

  struct Cell {
    std::int64_t row;
    std::int64_t col;
    double value;
  };
  /// The first that is NaN or beyond `limit` in size.
  std::optional<Cell> first_beyond(double limit);

  struct Range {
    double min;
    double max;
  };
  std::vector<Range> column_ranges();
  std::vector<DoubleDouble> column_sums(std::span<const ColumnTerm> terms);
  /// [cols, ranks]: the values at these places of each sorted column.
  std::vector<double> at_ranks(std::span<const std::int64_t> ranks);

  /// Of each row, once `shift` and `factor` are applied, unless those are empty.
  Array<double> row_means(std::span<const double> shift, std::span<const double> factor);
  /// The same, once each row's `row_shift` is subtracted too.
  Array<double> inverse_lengths(std::span<const double> shift, std::span<const double> factor,
                                std::span<const double> row_shift = {});

  HostCopy download();

 private:
  template <class OneStep>
  Array<double> of_each_row(std::span<const double> shift, std::span<const double> factor,
                            std::span<const double> row_shift);
  template <class T>
  Buffer<T> upload(std::span<const T> values);
  template <class T>
  Buffer<T> zeros(std::int64_t size);
  /// Runs the step, and returns what it left in `out`.
  template <class T>
  Array<T> result_of(StepRef step, const Buffer<T>& out);

  std::unique_ptr<Backend> backend_;
  Buffer<double> weights_;
  Rows rows_;
};

}  // namespace covey
