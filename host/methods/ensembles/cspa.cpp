#include "host/methods/ensembles/cspa.hpp"

#include <algorithm>
#include <cmath>

#include "host/engine/excerpt.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/sampling.hpp"

namespace covey {
namespace {

constexpr std::int64_t grain = 4096;

/// Each row's weight over its degree, which is the summed size of its clusters.
std::vector<double> weights_over_degrees(const MemberClusters& clusters,
                                         std::span<const double> weights, const Threads& threads) {
  const auto weight = [&](std::int64_t row) { return weights.empty() ? 1 : weights[row]; };
  const std::vector<double> sizes = threads.sum_ranges(
      clusters.rows(), 16 * grain, clusters.count(),
      [&](std::int64_t begin, std::int64_t end, int, double* sums) {
        for (std::int64_t row = begin; row < end; ++row) {
          clusters.of_row(row, [&](std::int32_t cluster) { sums[cluster] += weight(row); });
        }
      });
  std::vector<double> scaled(clusters.rows());
  threads.for_ranges(clusters.rows(), grain, [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t row = begin; row < end; ++row) {
      double degree = 0;
      clusters.of_row(row, [&](std::int32_t cluster) { degree += sizes[cluster]; });
      scaled[row] = degree > 0 ? weight(row) / degree : 0;
    }
  });
  return scaled;
}

}  // namespace

Embedding embed(const Members& members, std::int64_t k, std::span<const double> weights,
                const Threads& threads) {
  const MemberClusters clusters{members};
  const std::int64_t stride = std::min<std::int64_t>(k, clusters.count());
  Eigenpairs pairs = leading_eigenpairs(
      clusters.shared_weights(weights_over_degrees(clusters, weights, threads), threads),
      clusters.count(), stride);
  // The largest is always 1.
  while (pairs.values.size() > 1 && pairs.values.back() < 1e-9) pairs.values.pop_back();
  const std::int64_t width = std::ssize(pairs.values);
  for (std::int64_t i = 0; i < std::ssize(pairs.vectors); ++i) {
    if (i % stride < width) pairs.vectors[i] /= std::sqrt(std::max(pairs.values[i % stride], 1e-9));
  }

  const Matrix points{DType::float32, clusters.rows(), width};
  threads.for_ranges(clusters.rows(), grain, [&](std::int64_t begin, std::int64_t end, int) {
    std::vector<double> point(width);
    for (std::int64_t row = begin; row < end; ++row) {
      std::ranges::fill(point, 0);
      clusters.of_row(row, [&](std::int32_t cluster) {
        for (std::int64_t j = 0; j < width; ++j) point[j] += pairs.vectors[cluster * stride + j];
      });
      double squares = 0;
      for (const double value : point) squares += value * value;
      const double factor = squares > 0 ? 1 / std::sqrt(squares) : 0;
      // On a grid, so that rounding noise around 0 neither splits equal rows nor widens exact sums.
      for (std::int64_t j = 0; j < width; ++j) {
        points.set(row, j, (point[j] * factor + 0x1.8p30) - 0x1.8p30);
      }
    }
  });
  return {std::move(pairs.values), points};
}

Labelling cspa(Engine& engine, const Members& members, std::int64_t k, std::uint64_t seed,
               const Threads& threads) {
  const std::span<const double> weights = weights_of(engine.data().rows());
  Excerpt embedded{engine,
                   embed(members, k, weights, threads).points,
                   {weights.begin(), weights.end()},
                   Metric::sqeuclidean};
  const KMeans cut{.k = k, .max_seconds = engine.time_limit()};
  const Array<std::int32_t> labels = fit_method(embedded.engine(), cut, {seed}).labels;
  for (std::int64_t row = 0; row < engine.rows().n; ++row) {
    const auto labels_row = [&](const Labelling& member) { return member.labels[row] >= 0; };
    if (std::ranges::none_of(members, labels_row)) labels[row] = no_label;
  }
  return renumbered(labels);
}

}  // namespace covey
