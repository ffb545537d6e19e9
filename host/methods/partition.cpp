#include "host/methods/partition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/engine/scaling.hpp"
#include "host/methods/metrics/names.hpp"

namespace covey {

Partition best_partition(Engine& engine, const Centers& centers, const Buffer<std::int32_t>& labels,
                         bool with_distances) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t n = engine.rows().n;
  const auto within = engine.zeros<ExactSum>(sets * k);
  const auto sizes = engine.zeros<std::int64_t>(sets * k);
  const auto distances = with_distances ? engine.allocate<double>(sets * n) : Buffer<double>{};
  engine.measure({centers, labels.data(), distances.data(), within.data(), sizes.data()});

  const Array<ExactSum> sums = engine.on_host(within);
  Partition best;
  for (std::int64_t set = 0; set < sets; ++set) {
    ExactSum total{};
    for (std::int64_t c = 0; c < k; ++c) total.add(sums[set * k + c]);
    if (set == 0 || total.value() < best.cost) best = {.cost = total.value(), .set = set};
  }
  const auto of_best = [&]<class T>(const Buffer<T>& buffer) {
    return sets == 1 ? engine.on_host(buffer) : engine.download(buffer.data() + best.set * n, n);
  };
  best.centers = engine.download(centers.at(best.set, 0), k * d);
  best.labels = of_best(labels);
  if (with_distances) best.distances = of_best(distances);
  const Array<std::int64_t> counts = engine.download(sizes.data() + best.set * k, k);
  best.sizes.assign(counts.begin(), counts.end());
  for (std::int64_t c = 0; c < k; ++c) best.within.push_back(sums[best.set * k + c].value());
  return best;
}

Partition partition_of(const Engine& engine, Array<double> centers, Array<std::int32_t> labels,
                       Array<double> distances) {
  const Rows& rows = engine.data().rows();
  const std::int64_t k = std::ssize(centers) / rows.d;
  Partition partition{std::move(centers), std::move(labels), std::move(distances),
                      std::vector<std::int64_t>(k)};
  std::vector<ExactSum> sums(k);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    ++partition.sizes[partition.labels[row]];
    sums[partition.labels[row]].add(rows.weight(row) * partition.distances[row]);
  }
  ExactSum total{};
  for (const ExactSum& sum : sums) {
    total.add(sum);
    partition.within.push_back(sum.value());
  }
  partition.cost = total.value();
  return partition;
}

void report_distances(const PreparedRows& data, std::span<double> distances, std::int64_t first_row,
                      std::int64_t width) {
  for (double& distance : distances) distance = data.reported_distance(distance);
  const std::vector<std::int64_t>& zero_rows = data.directionless();
  const std::int64_t end_row = first_row + std::ssize(distances) / width;
  for (auto row = std::ranges::lower_bound(zero_rows, first_row);
       row != zero_rows.end() && *row < end_row; ++row) {
    std::ranges::fill(distances.subspan((*row - first_row) * width, width), 1);
  }
}

Result make_result(const Engine& engine, std::string algorithm, const Partition& partition) {
  const PreparedRows& data = engine.data();
  const std::int64_t k = std::ssize(partition.sizes);
  const std::int64_t d = data.rows().d;
  const Matrix centers{data.rows().dtype, k, d};
  for (std::int64_t c = 0; c < k; ++c) {
    for (std::int64_t f = 0; f < d; ++f) centers.set(c, f, partition.centers[c * d + f]);
  }
  const auto reported = [&](double cost) { return partition.is_squared ? data.cost(cost) : cost; };
  Result result{
      .model = {std::move(algorithm), data.metric(), data.scaling(), centers},
      .centers = unscale(centers, data.scaling()),
      .labels = partition.labels,
      .distances = partition.distances,
      .objective = reported(partition.cost),
      .objective_name = std::string{objective_name_of(data.metric())},
      .sizes = partition.sizes,
      .interrupted = engine.interrupted(),
      .device = engine.device(),
      .upload_seconds = engine.upload_seconds(),
      .warnings = engine.warnings(),
  };
  for (const double cost : partition.within) result.within.push_back(reported(cost));
  report_distances(data, result.distances, 0, 1);
  if (data.directionless().empty()) return result;

  for (const std::int64_t row : data.directionless()) {
    --result.sizes[std::exchange(result.labels[row], 0)];
    ++result.sizes[0];
  }
  result.within[0] += data.directionless_weight();
  result.objective += data.directionless_weight();
  result.warnings.push_back(fmt::format(
      "{} of the rows {} and so no direction: each is put in cluster 0, at {} distance 1",
      data.directionless().size(),
      data.metric() == Metric::cosine ? "have length zero" : "have one value throughout",
      name_of(data.metric())));
  return result;
}

std::vector<double> to_doubles(const MatrixView& matrix) {
  std::vector<double> values(matrix.rows * matrix.cols);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t f = 0; f < matrix.cols; ++f) values[row * matrix.cols + f] = matrix(row, f);
  }
  return values;
}

void warn_of_empty_clusters(Result& result, std::int64_t empty) {
  if (empty == 0) return;
  const std::int64_t k = result.centers.rows();
  result.warnings.push_back(fmt::format(
      "{} of the {} clusters are empty{}", empty, k,
      result.objective == 0 ? fmt::format(", since only {} distinct rows exist; lower k", k - empty)
                            : ""));
}

}  // namespace covey
