#include "host/methods/scores/internal.hpp"

#include <algorithm>

#include "host/engine/excerpt.hpp"
#include "host/methods/pairs/silhouette.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scores/geometry.hpp"

namespace covey {
namespace {

std::optional<double> sampled_silhouette(Engine& engine, std::span<const std::int32_t> labels,
                                         const ScoreOptions& options, std::uint64_t seed) {
  const std::int64_t sample = options.score_sample;
  const bool squared = options.model == nullptr && options.metric == Metric::sqeuclidean;
  const Rows& rows = engine.data().rows();
  if (sample == 0 || sample >= rows.n || engine.data().metric() == Metric::precomputed) {
    return mean_silhouette(engine, labels, squared);
  }
  const std::vector<std::int64_t> numbers = sample_evenly(rows, sample, {seed, Purpose::scores});
  Excerpt some{engine, numbers, weights_of(rows, numbers), /*reports_progress=*/true};
  return mean_silhouette(some.engine(), labels_of(labels, numbers), squared);
}

/// Whether the rows are points whose mean makes sense.
bool has_means(Metric metric) {
  return metric != Metric::hamming && metric != Metric::matching && metric != Metric::mixed &&
         metric != Metric::precomputed;
}

}  // namespace

Labelling with_weight(const Rows& rows, std::span<const std::int32_t> labels) {
  if (rows.weights == nullptr) return renumbered(labels);
  std::vector<std::int32_t> weighty(labels.begin(), labels.end());
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weights[row] == 0) weighty[row] = no_label;
  }
  Labelling clusters = renumbered(weighty);
  std::ranges::replace(clusters.labels, no_label, 0);
  return clusters;
}

std::optional<double> mean_silhouette(Engine& engine, std::span<const std::int32_t> labels,
                                      bool squared) {
  const Rows& rows = engine.data().rows();
  const Labelling clusters = with_weight(rows, labels);
  const bool all_alone = rows.weights == nullptr && clusters.count == rows.n;
  if (clusters.count < 2 || all_alone) return std::nullopt;
  const std::vector<double> values = silhouette(engine, clusters.labels, clusters.count, squared);
  if (values.empty()) return std::nullopt;
  double sum = 0;
  double weight = 0;
  for (std::int64_t row = 0; row < rows.n; ++row) {
    sum += rows.weight(row) * values[row];
    weight += rows.weight(row);
  }
  return sum / weight;
}

std::vector<std::int32_t> labels_of(std::span<const std::int32_t> labels,
                                    std::span<const std::int64_t> rows) {
  std::vector<std::int32_t> chosen(rows.size());
  std::ranges::transform(rows, chosen.begin(), [&](std::int64_t row) { return labels[row]; });
  return chosen;
}

ScoreValues score_rows(Engine& engine, std::span<const std::int32_t> labels,
                       std::span<const Score> scores, const ScoreOptions& options,
                       std::uint64_t seed) {
  const Metric metric = engine.data().metric();
  const Model* const fuzzy =
      options.model != nullptr && options.model->fuzziness > 0 ? options.model : nullptr;
  std::optional<Geometry> geometry;
  ScoreValues values;
  for (const Score score : scores) {
    std::optional<double>& value = values.emplace_back();
    if (score == Score::silhouette) {
      if (metric == Metric::mixed) continue;
      value = sampled_silhouette(engine, labels, options, seed);
    } else if (has_means(metric)) {
      if (!geometry)
        geometry.emplace(engine, with_weight(engine.data().rows(), labels), options.fuzziness,
                         fuzzy);
      value = (*geometry)(score);
    }
  }
  return values;
}

}  // namespace covey
