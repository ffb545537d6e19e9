#include <fmt/core.h>

#include <algorithm>

#include "covey/covey.hpp"
#include "host/api/fit_with.hpp"
#include "host/api/model_checks.hpp"
#include "host/api/sparse_support.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/fuzzy.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/minibatch.hpp"
#include "host/methods/population.hpp"
#include "host/methods/scorer.hpp"
#include "host/methods/train_rows.hpp"

namespace covey {
namespace {

std::vector<double> score_sets(Engine& engine, const MatrixView& centers, std::int64_t k,
                               const SoftRule& rule) {
  const std::vector<double> given = engine.data().prepare_centers(centers);
  const std::int64_t sets = centers.rows / k;
  const std::int64_t batch = std::min(sets, static_cast<std::int64_t>(max_population));
  const Scorer scorer{engine,
                      {.rule = rule, .shape = {batch, k, centers.cols}, .reach = reach_of(given)}};
  const Buffer<double> values = engine.upload(given);
  const auto costs = engine.allocate<double>(sets);
  for (std::int64_t first = 0; first < sets; first += batch) {
    scorer.score({values.data() + first * k * centers.cols,
                  {std::min(batch, sets - first), k, centers.cols}},
                 costs.data() + first);
  }
  std::vector<double> fitness;
  for (const double cost : engine.on_host(costs)) {
    fitness.push_back(reported_cost(engine, rule, cost));
  }
  return fitness;
}

}  // namespace

Result fit(const MatrixView& rows, const KMeans& method, const Settings& settings) {
  if (method.metric != Metric::hamming || settings.scale == Scale::unit)
    return fit_with(rows, method, settings, kmeans_metrics);
  // Scaling columns changes no comparison, except by rounding.
  Settings unscaled = settings;
  unscaled.scale = Scale::none;
  return fit_with(rows, method, unscaled, kmeans_metrics);
}

Result fit(const MatrixView& rows, const MiniBatchKMeans& method, const Settings& settings) {
  return fit_with(rows, method, settings);
}

Result partial_fit(const MatrixView& rows, const MiniBatchKMeans& method, const Model* earlier,
                   const Settings& settings) {
  const auto step = [&](Engine& engine) {
    Result result = take_batch(engine, method, earlier, settings);
    result.seconds = engine.seconds();
    return result;
  };
  if (earlier != nullptr) {
    check_metric(earlier->metric);
    const JobSize job = job_of_passes(2, earlier->centers.rows(), rows);
    return with_engine(checked(rows, *earlier), earlier->metric, settings, job, step,
                       &earlier->scaling);
  }
  check_rows(rows, method, settings);
  check_metric(method.metric);
  check_options(method, rows);
  return with_engine(rows, method.metric, settings, job_size(method, rows), step);
}

Result fit(const MatrixView& rows, const FuzzyCMeans& method, const Settings& settings) {
  if (is_literal(method) && takes_sample(settings, method.k, rows.rows)) {
    throw ConfigError{{.place = "train_rows",
                       .cause = "the literal variant has no objective for rows that it did not fit",
                       .remedy = "remove it, or use --variant size-weighted"}};
  }
  return fit_with(rows, method, settings);
}

Result fit(const MatrixView& rows, const PopulationSearch& method, const Settings& settings) {
  return fit_with(rows, method, settings);
}

std::vector<double> fitness(const MatrixView& rows, const MatrixView& centers, std::int64_t k,
                            const FitnessOptions& options, const Settings& settings) {
  check_rows(rows, options, settings);
  check_metric(options.metric);
  check_range("k", static_cast<double>(k), 1, unbounded);
  if (centers.rows < k || centers.rows % k != 0) {
    throw ConfigError{
        {.cause = fmt::format("{} centres do not make whole sets of {}", centers.rows, k),
         .remedy = "give k centres for each set"}};
  }
  // Here there is no fit to choose a fuzziness, so 0 is as wrong as 1.
  check_range("fuzziness", options.fuzziness, 1, max_fuzziness);
  check_fuzziness("fuzziness", options.fuzziness);
  return with_engine(
      rows, options.metric, settings, job_of_passes(2, centers.rows, rows), [&](Engine& engine) {
        return score_sets(engine, centers, k, rule_of(options.fitness, options.fuzziness));
      });
}

}  // namespace covey
