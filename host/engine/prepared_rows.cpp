#include "host/engine/prepared_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/engine/gpu_matrix.hpp"
#include "kernels/steps/matrix_steps.hpp"
#include "kernels/steps/row_means.hpp"

namespace covey {
namespace {

Rows scaled_rows(const MatrixView& view, const Scaling& scaling) {
  Rows rows = rows_of(view);
  if (scaling.shift.empty()) return rows;
  rows.shift = scaling.shift.data();
  rows.factor = scaling.factor.data();
  return rows;
}

template <auto measure>
Array<double> of_each_row(const Rows& rows, const Threads& threads) {
  Array<double> values(rows.n);
  threads.for_ranges(rows.n, ceil_div(65536, rows.d),
                     [&](std::int64_t begin, std::int64_t end, int) {
                       for (std::int64_t row = begin; row < end; ++row)
                         values[row] = measure(rows, row);
                     });
  return values;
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
  if (is_angular() || scaling_.kind == Scale::unit) normalise(threads);
  if (rows_.weights == nullptr && !weights.empty()) rows_.weights = weights.data();
}

void PreparedRows::normalise(const Threads& threads) {
  const bool on_host = original_.gpu < 0;
  if (metric_ == Metric::correlation) {
    row_shifts_ = on_host ? of_each_row<row_mean>(rows_, threads)
                          : GpuMatrix{original_}.row_means(scaling_.shift, scaling_.factor);
    rows_.row_shift = row_shifts_.data();
  }
  row_factors_ =
      on_host ? of_each_row<inverse_length>(rows_, threads)
              : GpuMatrix{original_}.inverse_lengths(scaling_.shift, scaling_.factor, row_shifts_);
  rows_.row_factor = row_factors_.data();
  std::vector<std::int64_t> zero_rows;
  for (std::int64_t row = 0; row < rows_.n; ++row) {
    if (row_factors_[row] == 0) zero_rows.push_back(row);
  }
  if (zero_rows.empty()) return;
  check_values(original_);  // an overflowing length gives a factor of 0 too
  if (!is_angular()) return;

  directionless_ = std::move(zero_rows);
  effective_weights_ = Array<double>(rows_.n);
  for (std::int64_t row = 0; row < rows_.n; ++row) effective_weights_[row] = given_weight(row);
  ExactSum total{};
  for (const std::int64_t row : directionless_)
    total.add(std::exchange(effective_weights_[row], 0));
  directionless_weight_ = total.value();
  rows_.weights = effective_weights_.data();
  if (!weight_sizes_) weight_sizes_ = Magnitudes{.largest = 1, .smallest = 1};
}

Dissimilarity PreparedRows::dissimilarity() const {
  using Kind = Dissimilarity::Kind;
  switch (metric_) {
    case Metric::euclidean:
      return {Kind::euclidean};
    case Metric::manhattan:
      return {Kind::manhattan};
    case Metric::hamming:
    case Metric::matching:
      return {Kind::mismatches};
    case Metric::mixed:
      return {Kind::mixed};
    case Metric::precomputed:
      return {Kind::given};
    default:
      return {Kind::squared};
  }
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
  if (centers.gpu >= 0) {
    check_shape(centers);
    return prepare_centers(GpuMatrix{centers}.download().view);
  }
  check_values(centers, name);
  Rows scaled = scaled_rows(centers, scaling_);
  Array<double> means;
  if (metric_ == Metric::correlation) {
    means = of_each_row<row_mean>(scaled, Threads{1});
    scaled.row_shift = means.data();
  }
  std::vector<double> values;
  for (std::int64_t c = 0; c < centers.rows; ++c) {
    const double factor = is_angular() ? inverse_length(scaled, c) : 1;
    if (factor == 0) {
      throw DataError{{.place = fmt::format("{}, row {}", name, c),
                       .cause = metric_ == Metric::cosine
                                    ? "a centre of length zero has no cosine distance"
                                    : "a constant centre has no correlation",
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
