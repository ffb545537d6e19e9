#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "covey/error.hpp"
#include "covey/scores.hpp"
#include "host/api/model_checks.hpp"
#include "host/api/with_engine.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/pairs/silhouette.hpp"
#include "host/methods/scores/agreement.hpp"
#include "host/methods/scores/choose_k.hpp"
#include "host/methods/scores/internal.hpp"

namespace covey {
namespace {

constexpr auto names = std::to_array<std::string_view>(
    {"ari", "nmi", "ami", "purity", "accuracy", "f_measure", "silhouette", "calinski_harabasz",
     "davies_bouldin", "ray_turi", "mixed_f", "xie_beni", "partition_entropy"});

void check_kind(std::span<const Score> scores, bool with_truth) {
  for (const Score score : scores) {
    if (needs_truth(score) == with_truth) continue;
    throw ConfigError{{
        .cause = fmt::format("{} needs the {}", names.at(static_cast<int>(score)),
                             with_truth ? "rows" : "true classes"),
        .remedy = with_truth ? "ask covey::score for it" : "ask covey::score_against for it",
    }};
  }
}

void check_count(std::span<const std::int32_t> labels, std::int64_t rows) {
  if (std::ssize(labels) == rows) return;
  throw DataError{{.place = "the labels",
                   .cause = fmt::format("there are {} for {} rows", labels.size(), rows),
                   .remedy = "give one label for each row"}};
}

JobSize job_of_scores(const MatrixView& rows, std::int64_t silhouette_rows) {
  JobSize job = job_of_passes(3, 1, rows);
  job.products += products_a_pass(silhouette_rows, silhouette_rows, rows.cols);
  return job;
}

/// An angular metric changes the rows, which only the silhouette may see.
ScoreValues score_apart(const MatrixView& rows, std::span<const std::int32_t> labels,
                        std::span<const Score> scores, ScoreOptions options,
                        const Settings& settings) {
  const Metric metric = options.metric;
  ScoreValues values;
  for (const Score& one : scores) {
    options.metric = one == Score::silhouette ? metric : Metric::euclidean;
    values.push_back(score(rows, labels, {&one, 1}, options, settings).front());
  }
  return values;
}

}  // namespace

std::span<const std::string_view> score_names() {
  return names;
}

ScoreValues score_against(std::span<const std::int32_t> truth, std::span<const std::int32_t> labels,
                          std::span<const Score> scores, std::span<const double> weights) {
  check_kind(scores, true);
  check_count(labels, std::ssize(truth));
  check_weights(weights, std::ssize(truth));
  const Agreement agreement{renumbered(truth), renumbered(labels), weights};
  ScoreValues values(scores.size());
  std::ranges::transform(scores, values.begin(), std::cref(agreement));
  return values;
}

ScoreValues score(const MatrixView& rows, std::span<const std::int32_t> labels,
                  std::span<const Score> scores, const ScoreOptions& options,
                  const Settings& settings) {
  check_kind(scores, false);
  check_metric(options.metric, point_metrics);
  check_shape(options.model != nullptr ? checked(rows, *options.model) : rows);
  check_count(labels, rows.rows);
  check_weights(settings.weights, rows.rows);
  check_range("score_sample", static_cast<double>(options.score_sample), 0, unbounded);
  check_range("fuzziness", options.fuzziness, 1, max_fuzziness);
  check_fuzziness("fuzziness", options.fuzziness);

  const bool is_angular = options.metric == Metric::cosine || options.metric == Metric::correlation;
  const auto of_pairs = std::ranges::count(scores, Score::silhouette);
  if (options.model == nullptr && is_angular && of_pairs < std::ssize(scores)) {
    return score_apart(rows, labels, scores, options, settings);
  }

  // A row that is left out becomes one of no weight.
  std::vector<double> weights(settings.weights.begin(), settings.weights.end());
  if (std::ranges::min(labels) < 0) weights.resize(rows.rows, 1);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (labels[row] < 0) weights[row] = 0;
  }
  if (!weights.empty() && std::ranges::max(weights) == 0) return ScoreValues(scores.size());
  Settings own = settings;
  own.weights = weights;

  std::int64_t pairs_of = of_pairs > 0 ? rows.rows : 0;
  if (options.score_sample > 0) pairs_of = std::min(pairs_of, options.score_sample);
  const Model* const model = options.model;
  return with_engine(
      rows, model != nullptr ? model->metric : options.metric, own, job_of_scores(rows, pairs_of),
      [&](Engine& engine) { return score_rows(engine, labels, scores, options, settings.seed); },
      model != nullptr ? &model->scaling : nullptr);
}

Array<double> silhouettes(const MatrixView& rows, std::span<const std::int32_t> labels,
                          Metric metric, const Settings& settings) {
  check_shape(rows);
  check_metric(metric, point_metrics);
  check_count(labels, rows.rows);
  const Labelling clusters = renumbered(labels);
  const JobSize job = job_of_scores(rows, rows.rows);
  return with_engine(rows, metric, settings, job, [&](Engine& engine) {
    std::vector<double> found;
    if (clusters.count > 1)
      found = silhouette(engine, clusters.labels, clusters.count, metric == Metric::sqeuclidean);
    Array<double> values(rows.rows);
    for (std::int64_t row = 0; row < rows.rows; ++row) {
      values[row] = found.empty() || labels[row] < 0 ? NAN : found[row];
    }
    return values;
  });
}

KChoice choose_k(const MatrixView& rows, const KRange& range, const Settings& settings) {
  check_shape(rows);
  check_options(range, rows);
  return with_engine(rows, range.metric, settings, job_size(range, rows),
                     [&](Engine& engine) { return choose_k(engine, range, settings.seed); });
}

}  // namespace covey
