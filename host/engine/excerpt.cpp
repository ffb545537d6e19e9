#include "host/engine/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "host/engine/device_choice.hpp"
#include "kernels/sparse_matrix.hpp"

namespace covey {
namespace {

Matrix copy_rows(Engine& whole, std::vector<std::int64_t> numbers) {
  const Rows& rows = whole.data().rows();
  if (rows.is_sparse()) return sparse_excerpt(rows, numbers);
  Matrix values{rows.dtype, std::ssize(numbers), rows.d};
  if (rows.is_plain() && rows.gpu < 0) {
    const std::int64_t bytes = rows.d * size_of(rows.dtype);
    for (std::int64_t i = 0; i < values.rows(); ++i) {
      __builtin_prefetch(rows.address(numbers[std::min(i + 16, values.rows() - 1)], 0));
      std::memcpy(values.data<char>() + i * bytes, rows.address(numbers[i], 0), bytes);
    }
    return values;
  }
  const FetchedRows fetched = whole.fetch(std::move(numbers));
  for (std::int64_t i = 0; i < values.rows(); ++i) {
    for (std::int64_t f = 0; f < rows.d; ++f) values.set(i, f, fetched.at(i, f));
  }
  return values;
}

JobSize holding_rows_of(const Engine& whole) {
  const MatrixView& rows = whole.data().original();
  const std::int64_t bytes = rows.is_sparse() ? sparse_bytes(rows.rows, rows.stored(), rows.dtype)
                                              : rows.stored() * size_of(rows.dtype);
  return {.bytes_held = whole.compute().memory_limit > 0 ? bytes : 0};
}

Compute beside(const Engine& whole, bool reports_progress) {
  Compute compute = whole.compute();
  compute.device = whole.gpu() >= 0 ? fmt::format("cuda:{}", whole.gpu()) : whole.device();
  if (!reports_progress) compute.on_progress = nullptr;
  return compute;
}

}  // namespace

Excerpt::Excerpt(Engine& whole, std::vector<std::int64_t> numbers, std::vector<double> weights,
                 bool reports_progress)
    : Excerpt(whole, copy_rows(whole, std::move(numbers)), std::move(weights), {},
              reports_progress) {}

Excerpt::Excerpt(Engine& whole, Matrix points, std::vector<double> weights,
                 std::optional<Metric> metric, bool reports_progress)
    : values_(std::move(points)),
      weights_(std::move(weights)),
      data_(values_, weights_, {}, metric.value_or(whole.data().metric()),
            Threads{whole.compute().threads}),
      engine_(choose_backend(beside(whole, reports_progress), holding_rows_of(whole)), data_,
              beside(whole, reports_progress), whole.start()) {
  engine_.set_time_limit(whole.time_limit());
}

}  // namespace covey
