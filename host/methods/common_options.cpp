#include "host/methods/common_options.hpp"

#include <fmt/core.h>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"

namespace covey {

void check_k(std::int64_t k, const std::optional<MatrixView>& centers, const MatrixView& rows) {
  check_range("k", static_cast<double>(k), 1, unbounded);
  if (k > rows.rows) {
    throw ConfigError{{.cause = fmt::format("k is {}, but there are only {} rows", k, rows.rows),
                       .remedy = fmt::format("choose a k of at most {}", rows.rows)}};
  }
  if (centers && centers->rows != k) {
    throw ConfigError{{
        .cause = fmt::format("k is {}, but {} starting centres are given", k, centers->rows),
        .remedy = "give one centre for each cluster, or change k",
    }};
  }
}

double products_a_pass(std::int64_t k, std::int64_t n, std::int64_t d) {
  // Below a few features, the cost of a centre is in comparing it.
  return static_cast<double>(n) * static_cast<double>(k) * static_cast<double>(d + 8);
}

JobSize job_of_passes(double passes, std::int64_t k, const MatrixView& rows) {
  if (rows.is_sparse()) {
    // It counts as dense rows of the mean length.
    return job_of_passes(passes, k,
                         {rows.data, rows.dtype, rows.rows, rows.stored() / rows.rows + 1});
  }
  return {.row_bytes = static_cast<double>(rows.rows * rows.cols * size_of(rows.dtype)),
          .products = passes * products_a_pass(k, rows.rows, rows.cols),
          .rows_gpu = rows.gpu,
          .rows = rows.rows,
          .dims = rows.cols,
          .k = k};
}

}  // namespace covey
