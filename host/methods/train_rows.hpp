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

/// Takes a fit of a sample to all rows: the labels, sizes and objective become theirs.
Result extend_to_all(Engine& engine, Result of_sample, const SoftRule& rule, bool with_distances);

template <class Method>
Result fit_sample(Engine& engine, Method method, const Settings& settings) {
  const Rows& rows = engine.data().rows();
  std::vector<std::int64_t> numbers =
      sample_evenly(rows, settings.train_rows, {settings.seed, Purpose::train_rows});
  std::vector<double> weights(rows.weights != nullptr ? numbers.size() : 0);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = rows.weights[numbers[i]];
  std::vector<double> given;
  if (method.centers) {
    given = engine.data().prepare_centers(*method.centers);
    method.centers = MatrixView{given.data(), method.k, rows.d};
  }
  Result of_sample = [&] {
    Excerpt sample{engine, std::move(numbers), std::move(weights), /*reports_progress=*/true};
    Result result = fit_method(sample.engine(), method, {.seed = settings.seed});
    result.train_rows = sample.values().rows();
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
