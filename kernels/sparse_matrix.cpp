#include "kernels/sparse_matrix.hpp"

#include <numeric>

namespace covey {

SparseBuilder::SparseBuilder(DType dtype, std::span<const std::int64_t> lengths,
                             std::int64_t cols) {
  struct Parts {
    Array<std::int64_t> starts;
    Array<std::int32_t> columns;
    std::shared_ptr<void> values;
  };
  const auto parts = std::make_shared<Parts>(Parts{Array<std::int64_t>(lengths.size() + 1)});
  parts->starts[0] = 0;
  std::inclusive_scan(lengths.begin(), lengths.end(), parts->starts.begin() + 1);
  const std::int64_t stored = parts->starts[lengths.size()];
  parts->columns = Array<std::int32_t>(stored);
  parts->values = allocate_host(stored * size_of(dtype));
  columns_ = parts->columns.data();
  MatrixView view = MatrixView::csr(static_cast<const double*>(parts->values.get()), columns_,
                                    parts->starts.data(), std::ssize(lengths), cols);
  view.dtype = dtype;
  matrix_ = Matrix{{parts, parts->values.get()}, view};
}

Matrix sparse_excerpt(const Rows& rows, std::span<const std::int64_t> numbers) {
  std::vector<std::int64_t> lengths;
  lengths.reserve(numbers.size());
  for (const std::int64_t row : numbers) {
    lengths.push_back(rows.sparse.starts[row + 1] - rows.sparse.starts[row]);
  }
  const SparseBuilder copy{rows.dtype, lengths, rows.d};
  std::int64_t place = 0;
  for (const std::int64_t row : numbers) {
    rows.for_stored(row, [&](std::int64_t f, double value) { copy.set(place++, f, value); });
  }
  return copy.matrix();
}

Matrix sparse_transpose(const Rows& rows) {
  std::vector<std::int64_t> places(rows.d);
  for (std::int64_t i = 0; i < rows.sparse.starts[rows.n]; ++i) ++places[rows.sparse.columns[i]];
  const SparseBuilder columns{rows.dtype, places, rows.n};
  for (std::int64_t f = 0; f < rows.d; ++f) places[f] = columns.start(f);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    rows.for_stored(row,
                    [&](std::int64_t f, double value) { columns.set(places[f]++, row, value); });
  }
  return columns.matrix();
}

}  // namespace covey
