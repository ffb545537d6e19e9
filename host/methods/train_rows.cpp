#include "host/methods/train_rows.hpp"

#include <utility>

#include "host/methods/partition.hpp"
#include "host/methods/soft_result.hpp"

namespace covey {

Result extend_to_all(Engine& engine, Result of_sample, const SoftRule& rule, bool with_distances) {
  const Model& model = of_sample.model;
  const Buffer<double> values = engine.upload(to_doubles(model.centers));
  const Centers centers{values.data(), {1, model.centers.rows(), model.centers.cols()}};
  Result result = soft_result(engine, model.algorithm, centers, rule, model.priors, with_distances);
  result.model.counts = model.counts;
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
