// Fitting a sample of the rows, and labelling all of them.
#pragma once

#include <algorithm>
#include <vector>

#include "covey/population.hpp"
#include "covey/result.hpp"
#include "host/engine/excerpt.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scorer.hpp"
#include "kernels/steps/random.hpp"

namespace covey {

/// Whether the settings ask for fewer rows than there are. Throws ConfigError if for too few.
bool takes_sample(const Settings& settings, std::int64_t k, std::int64_t rows);

/// The sample that Settings::train_rows asks for.
struct TrainRows {
  TrainRows(Engine& engine, const Settings& settings);

  std::vector<std::int64_t> numbers;
  Excerpt excerpt;
};

/// Takes a fit of a sample to all rows: the labels, sizes and objective become theirs.
Result extend_to_all(Engine& engine, Result of_sample, const SoftRule& rule, bool with_distances);

template <class Method>
Result fit_sample(Engine& engine, Method method, const Settings& settings) {
  const Rows& rows = engine.data().rows();
  std::vector<double> given;
  if (method.centers) {
    given = engine.data().prepare_centers(*method.centers);
    method.centers = MatrixView{given.data(), method.k, rows.d};
  }
  Result of_sample = [&] {
    TrainRows sample{engine, settings};
    Result result = fit_method(sample.excerpt.engine(), method, {.seed = settings.seed});
    result.train_rows = std::ssize(sample.numbers);
    for (std::int64_t& medoid : result.model.medoids) medoid = sample.numbers[medoid];
    return result;
  }();
  const bool by_distance = of_sample.objective_name == "sum_of_distances";
  const double m = of_sample.model.fuzziness;
  SoftRule rule =
      rule_of(m > 0 ? Fitness::fcm : (by_distance ? Fitness::sum_of_distances : Fitness::sse), m);
  rule.m_objective = of_sample.m_objective;
  return extend_to_all(engine, std::move(of_sample), rule, settings.distances);
}

}  // namespace covey
