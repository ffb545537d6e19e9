#include "host/engine/prepared_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"

namespace covey {
namespace {

Rows scaled_rows(const MatrixView& view, const Scaling& scaling) {
  const bool scaled = !scaling.shift.empty();
  return {.data = view.data,
          .dtype = center_type(view.dtype),
          .narrow = view.dtype,
          .n = view.rows,
          .d = view.cols,
          .row_stride = view.row_stride,
          .column_stride = view.col_stride,
          .shift = scaled ? scaling.shift.data() : nullptr,
          .factor = scaled ? scaling.factor.data() : nullptr};
}

struct Origin {
  double operator[](std::int64_t /*feature*/) const { return 0; }
};

/// One over a row's length, or 0 if it has none.
double inverse_length(const Rows& rows, std::int64_t row) {
  const double squared = squared_distance(RowOf{rows, row}, Origin{}, rows.d);
  if (squared > 0x1p-900) return 1 / std::sqrt(squared);
  double length = 0;  // the squares underflow
  for (std::int64_t f = 0; f < rows.d; ++f) length = std::hypot(length, rows.at(row, f));
  return length > 0x1p-1020 ? 1 / length : 0;
}

}  // namespace

PreparedRows::PreparedRows(const MatrixView& rows, std::span<const double> weights, Scaling scaling,
                           Metric metric, const Threads& threads)
    : original_(rows),
      weights_(weights),
      scaling_(std::move(scaling)),
      metric_(metric),
      weight_sizes_(check_weights(weights, rows.rows)),
      rows_(scaled_rows(rows, scaling_)) {
  if (metric == Metric::cosine || scaling_.kind == Scale::unit) normalise(threads);
  if (rows_.weights == nullptr && !weights.empty()) rows_.weights = weights.data();
}

void PreparedRows::normalise(const Threads& threads) {
  row_factors_ = Array<double>(rows_.n);
  threads.for_ranges(rows_.n, ceil_div(65536, rows_.d),
                     [&](std::int64_t begin, std::int64_t end, int) {
                       for (std::int64_t row = begin; row < end; ++row)
                         row_factors_[row] = inverse_length(rows_, row);
                     });
  rows_.row_factor = row_factors_.data();
  std::vector<std::int64_t> zero_rows;
  for (std::int64_t row = 0; row < rows_.n; ++row) {
    if (row_factors_[row] == 0) zero_rows.push_back(row);
  }
  if (zero_rows.empty()) return;
  check_values(original_);  // an overflowing length gives a factor of 0 too
  if (metric_ != Metric::cosine) return;

  directionless_ = std::move(zero_rows);
  effective_weights_ = Array<double>(rows_.n);
  for (std::int64_t row = 0; row < rows_.n; ++row) effective_weights_[row] = given_weight(row);
  for (const std::int64_t row : directionless_) effective_weights_[row] = 0;
  rows_.weights = effective_weights_.data();
  if (!weight_sizes_) weight_sizes_ = Magnitudes{.largest = 1, .smallest = 1};
}

std::partial_ordering PreparedRows::compare_values(std::int64_t a, std::int64_t b) const {
  for (std::int64_t f = 0; f < rows_.d; ++f) {
    if (const auto order = rows_.at(a, f) <=> rows_.at(b, f); order != 0) return order;
  }
  return std::partial_ordering::equivalent;
}

std::partial_ordering PreparedRows::compare(std::int64_t a, std::int64_t b) const {
  const auto order = compare_values(a, b);
  return order != 0 ? order : rows_.weight(a) <=> rows_.weight(b);
}

double PreparedRows::reported_distance(double squared) const {
  return metric_ == Metric::cosine ? cost(squared) : std::sqrt(squared);
}

std::vector<double> PreparedRows::prepare_centers(const MatrixView& centers) const {
  constexpr const char* name = "the starting centres";
  if (centers.cols != rows_.d) {
    throw DataError{{
        .place = name,
        .cause = fmt::format("they have {} columns, but the data has {}", centers.cols, rows_.d),
        .remedy = "give one column for each feature",
    }};
  }
  check_values(centers, name);
  const Rows scaled = scaled_rows(centers, scaling_);
  std::vector<double> values;
  for (std::int64_t c = 0; c < centers.rows; ++c) {
    const double factor = metric_ == Metric::cosine ? inverse_length(scaled, c) : 1;
    if (factor == 0) {
      throw DataError{{.place = fmt::format("{}, row {}", name, c),
                       .cause = "a centre of length zero has no cosine distance",
                       .remedy = "give it a direction, or use --metric sqeuclidean"}};
    }
    for (std::int64_t f = 0; f < rows_.d; ++f) {
      values.push_back(round_to(rows_.dtype, scaled.at(c, f) * factor));
    }
  }
  check_values({values.data(), centers.rows, centers.cols},
               "the starting centres, in the data's type and scale");
  return values;
}

}  // namespace covey
