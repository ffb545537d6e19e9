#include "host/engine/sparse_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/engine/checks.hpp"

namespace covey {
namespace {

[[noreturn]] void throw_bad_index(std::int64_t row, std::string cause) {
  throw DataError{{.place = fmt::format("sparse row {}", row),
                   .cause = std::move(cause),
                   .remedy = "give rows in CSR form, each with its columns once and in order"}};
}

}  // namespace

NeedsDenseRows::NeedsDenseRows(std::string_view what, std::string_view remedy)
    : ConfigError{{.cause = fmt::format("{} cannot take sparse rows or text", what),
                   .remedy = std::string{remedy}}} {}

void refuse_sparse_rows() {
  throw NeedsDenseRows{"this method or score",
                       "use kmeans, minibatch-kmeans, fcm or a search such as pso-kmeans, and "
                       "scores against a truth; or give dense rows"};
}

void check_sparse_space(Metric metric, Scale scale) {
  if (metric != Metric::sqeuclidean && metric != Metric::cosine) {
    throw NeedsDenseRows{"this metric", "use --metric cosine or sqeuclidean, or give dense rows"};
  }
  if (scale != Scale::none && scale != Scale::unit) {
    throw NeedsDenseRows{"a scaling that shifts the columns",
                         "use --scale unit or none, or give dense rows"};
  }
}

void check_sparse_shape(const MatrixView& rows) {
  const auto [starts, columns] = rows.sparse;
  // A matrix of zeros need have no values.
  check_shape({starts, rows.dtype, rows.rows, rows.cols});
  if (rows.gpu >= 0) {
    throw DataError{
        {.cause = "the sparse rows are on a GPU", .remedy = "give them in host memory"}};
  }
  if (starts[0] != 0) throw_bad_index(0, "it does not start at 0");
  for (std::int64_t row = 0; row < rows.rows; ++row) {
    if (starts[row + 1] < starts[row]) throw_bad_index(row, "it ends before it starts");
  }
  if (rows.stored() > 0 && (rows.data == nullptr || columns == nullptr)) {
    throw_bad_index(0, "the values or their columns are missing");
  }
  for (std::int64_t row = 0; row < rows.rows; ++row) {
    for (std::int64_t i = starts[row], last = -1; i < starts[row + 1]; last = columns[i++]) {
      if (columns[i] > last && columns[i] < rows.cols) continue;
      throw_bad_index(
          row, fmt::format("column {} is out of order, or not below {}", columns[i], rows.cols));
    }
  }
}

std::optional<std::pair<std::int64_t, std::int64_t>> first_stored_beyond(const MatrixView& rows,
                                                                         double limit) {
  for (std::int64_t row = 0; row < rows.rows; ++row) {
    for (std::int64_t i = rows.sparse.starts[row]; i < rows.sparse.starts[row + 1]; ++i) {
      if (!(std::abs(element(rows.data, rows.dtype, i)) <= limit)) {
        return std::pair{row, rows.sparse.columns[i]};
      }
    }
  }
  return std::nullopt;
}

std::pair<std::vector<double>, std::vector<double>> sparse_ranges(const Rows& rows) {
  std::vector<double> low(rows.d, HUGE_VAL);
  std::vector<double> high(rows.d, -HUGE_VAL);
  const auto widen = [&](std::int64_t f, double value) {
    low[f] = std::min(low[f], value);
    high[f] = std::max(high[f], value);
  };
  std::vector<std::int64_t> stored(rows.d);
  std::int64_t counted = 0;
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) == 0) continue;
    ++counted;
    rows.for_stored(row, [&](std::int64_t f, double value) {
      widen(f, value);
      ++stored[f];
    });
  }
  for (std::int64_t f = 0; f < rows.d; ++f) {
    if (stored[f] < counted) widen(f, 0);
  }
  return {std::move(low), std::move(high)};
}

Matrix sparse_cluster_means(const MatrixView& view, std::span<const double> weights,
                            std::span<const std::int32_t> labels, std::int64_t k) {
  const Rows rows = rows_of(view);
  Matrix means{DType::float64, k, rows.d};
  auto* const sums = means.data<double>();
  std::fill_n(sums, k * rows.d, 0);
  std::vector<double> totals(k);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    double* const own = sums + labels[row] * rows.d;
    totals[labels[row]] += weight;
    rows.for_stored(row, [&](std::int64_t f, double value) { own[f] += weight * value; });
  }
  for (std::int64_t i = 0; i < k * rows.d; ++i) sums[i] /= totals[i / rows.d];
  return means;
}

}  // namespace covey
