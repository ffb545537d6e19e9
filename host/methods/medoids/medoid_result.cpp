#include "host/methods/medoids/medoid_result.hpp"

#include <algorithm>
#include <utility>

#include "host/methods/partition.hpp"

namespace covey {
namespace {

/// The caller's own values, which scaling there and back might not restore.
Matrix original_rows(const PreparedRows& data, const RowNumbers& numbers) {
  const MatrixView& all = data.original();
  Matrix values{data.rows().dtype, std::ssize(numbers), all.cols};
  for (std::int64_t i = 0; i < values.rows(); ++i) {
    HostCopy source{.view = all};
    if (all.gpu >= 0) {
      MatrixView row = all;
      row.data = rows_of(all).address(numbers[i], 0);
      row.rows = 1;
      source = GpuMatrix{row}.download();
    }
    const std::int64_t at = all.gpu >= 0 ? 0 : numbers[i];
    for (std::int64_t f = 0; f < all.cols; ++f) values.set(i, f, source.view(at, f));
  }
  return values;
}

}  // namespace

Result medoid_result(Engine& engine, std::string algorithm, RowNumbers medoids,
                     bool with_distances) {
  const PreparedRows& data = engine.data();
  const Rows& rows = data.rows();
  const std::int64_t k = std::ssize(medoids);
  const RowList targets{engine, medoids};
  const NearestBuffers nearest{engine, 1, rows.n};
  engine.pair_reduce({{data.dissimilarity(), {.count = rows.n}, targets.set()}, nearest.out});

  const Array<double> centers(k * rows.d);
  std::ranges::copy(values_of_rows(engine, medoids), centers.begin());
  Partition partition = partition_of(engine, centers, engine.on_host(nearest.places),
                                     engine.on_host(nearest.distances));
  std::vector<bool> has_weight(k);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) > 0) has_weight[partition.labels[row]] = true;
  }
  if (!with_distances) partition.distances = {};

  Result result = make_result(engine, std::move(algorithm), partition);
  result.centers = original_rows(data, medoids);
  result.model.medoids = std::move(medoids);
  warn_of_empty_clusters(result, std::ranges::count(has_weight, false));
  return result;
}

}  // namespace covey
