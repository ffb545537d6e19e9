#include "host/methods/train_rows.hpp"

#include <fmt/core.h>

#include <utility>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/metrics/model_costs.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/soft_result.hpp"

namespace covey {

bool takes_sample(const Settings& settings, std::int64_t k, std::int64_t rows) {
  check_range("train_rows", static_cast<double>(settings.train_rows), 0, unbounded);
  if (settings.train_rows == 0 || settings.train_rows >= rows) return false;
  if (settings.train_rows >= k) return true;
  throw ConfigError{
      {.place = "train_rows",
       .cause = fmt::format("{} rows are too few for {} clusters", settings.train_rows, k),
       .remedy = "raise it to many times k"}};
}

TrainRows::TrainRows(Engine& engine, const Settings& settings)
    : numbers(sample_evenly(engine.data().rows(), settings.train_rows,
                            {settings.seed, Purpose::train_rows})),
      excerpt(engine, numbers, weights_of(engine.data().rows(), numbers),
              /*reports_progress=*/true) {}

Result extend_to_all(Engine& engine, Result of_sample, const SoftRule& rule, bool with_distances) {
  const Model& model = of_sample.model;
  const Buffer<double> values = engine.upload(to_doubles(model.centers));
  const Centers centers{values.data(), {1, model.centers.rows(), model.centers.cols()}};
  Result result =
      engine.data().is_squared()
          ? soft_result(engine, model.algorithm, centers, rule, model.priors, with_distances)
          : make_result(engine, model.algorithm, ModelCosts{engine, model}.partition());
  if (!with_distances) result.distances = {};
  result.model = model;
  result.model.scaling = engine.data().scaling();
  result.train_rows = of_sample.train_rows;
  result.iterations = of_sample.iterations;
  result.converged = of_sample.converged;
  result.history = std::move(of_sample.history);
  result.evaluations = of_sample.evaluations;
  result.n_init = of_sample.n_init;
  result.interrupted = of_sample.interrupted;
  for (const std::string& warning : of_sample.warnings) {
    result.warnings.push_back("in the sample, " + warning);
  }
  return result;
}

}  // namespace covey
