#include "host/engine/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "covey/error.hpp"
#include "host/engine/gpu_matrix.hpp"
#include "host/engine/sparse_rows.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace covey {
namespace {

void check_place(const MatrixView& rows) {
  if (rows.gpu < 0) return;
  if (!is_usable_gpu(rows.gpu)) {
    const std::string reason = find_gpus().why_none;
    throw ResourceError{{.cause = fmt::format("the data is on GPU {}, which is not usable{}{}",
                                              rows.gpu, reason.empty() ? "" : ": ", reason),
                         .remedy = "copy the data to host memory, or see `covey devices`"}};
  }
  if (is_on_gpu(rows.data, rows.gpu)) return;
  throw DataError{{.cause = fmt::format("the data is said to be on GPU {}, but is not", rows.gpu),
                   .remedy = "name the GPU that holds it, or -1 for host memory"}};
}

std::optional<GpuMatrix::Cell> first_bad_cell(const MatrixView& values) {
  if (values.gpu >= 0) return GpuMatrix{values}.first_beyond(max_magnitude);
  if (values.is_sparse()) {
    const auto cell = first_stored_beyond(values, max_magnitude);
    if (!cell) return std::nullopt;
    return GpuMatrix::Cell{cell->first, cell->second, values(cell->first, cell->second)};
  }
  for (std::int64_t row = 0; row < values.rows; ++row) {
    for (std::int64_t col = 0; col < values.cols; ++col) {
      const double value = values(row, col);
      if (!(std::abs(value) <= max_magnitude)) return GpuMatrix::Cell{row, col, value};
    }
  }
  return std::nullopt;
}

}  // namespace

void check_shape(const MatrixView& rows) {
  if (rows.is_sparse()) refuse_sparse_rows();
  if (rows.rows < 1 || rows.cols < 1 || rows.data == nullptr) {
    throw DataError{
        {.cause = fmt::format("the data has {} rows and {} columns", rows.rows, rows.cols),
         .remedy = "give at least one row and one numeric column"}};
  }
  if (rows.rows > max_rows || rows.cols > max_dims) {
    throw DataError{
        {.cause = fmt::format("the data has {} rows and {} columns, but the limits are "
                              "{} and {}",
                              rows.rows, rows.cols, max_rows, max_dims),
         .remedy = "cluster a part of it, or check that rows and columns are not swapped"}};
  }
  check_place(rows);
}

void check_values(const MatrixView& values, std::string_view name) {
  const std::optional<GpuMatrix::Cell> cell = first_bad_cell(values);
  if (!cell) return;
  const auto [row, col, value] = *cell;
  throw DataError{{
      .place = fmt::format("{}{}row {}, column {}", name, name.empty() ? "" : ", ", row, col),
      .cause = std::isfinite(value)
                   ? fmt::format("{} is beyond the limit of {}", value, max_magnitude)
                   : fmt::format("{} is not a finite number", value),
      .remedy = "correct the value, or leave its row out",
  }};
}

std::optional<Magnitudes> check_weights(std::span<const double> weights, std::int64_t rows) {
  if (weights.empty()) return std::nullopt;
  if (std::ssize(weights) != rows) {
    throw DataError{{.cause = fmt::format("there are {} weights for {} rows", weights.size(), rows),
                     .remedy = "give one weight for each row"}};
  }
  Magnitudes found{.largest = 0, .smallest = std::numeric_limits<double>::infinity()};
  for (std::int64_t row = 0; row < rows; ++row) {
    const double weight = weights[row];
    if (std::isnan(weight) || weight < 0 || weight > max_weight) {
      throw DataError{{
          .place = fmt::format("row {}", row),
          .cause = fmt::format("the weight {} is not between 0 and {}", weight, max_weight),
          .remedy = "correct the weight, or set it to 0 to leave the row out of the fit",
      }};
    }
    found.largest = std::max(found.largest, weight);
    if (weight > 0) found.smallest = std::min(found.smallest, weight);
  }
  if (found.largest < 1 / max_weight) {
    throw DataError{{
        .cause = found.largest == 0 ? "every weight is zero"
                                    : fmt::format("the largest weight is only {}", found.largest),
        .remedy = fmt::format("give at least one row a weight of {} or more", 1 / max_weight),
    }};
  }
  return found;
}

void check_range(std::string_view option, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw ConfigError{{
      .place = std::string{option},
      .cause = fmt::format("{} is out of range", value),
      .remedy = std::isinf(high) ? fmt::format("give a number of at least {}", low)
                                 : fmt::format("give a number from {} to {}", low, high),
  }};
}

}  // namespace covey
