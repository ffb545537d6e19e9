#include "covey/medoids.hpp"
#include "host/api/fit_with.hpp"
#include "host/methods/medoids/medoids.hpp"
#include "host/methods/pairs/global_kmeans.hpp"

namespace covey {

Result fit(const MatrixView& rows, const KMedoids& method, const Settings& settings) {
  return checked_fit(rows, method, settings, [&](Engine& engine, bool /*samples*/) {
    return fit_method(engine, method, settings);
  });
}

Result fit(const MatrixView& rows, const GlobalKMeans& method, const Settings& settings) {
  return checked_fit(rows, method, settings, [&](Engine& engine, bool samples) {
    if (!samples) return fit_method(engine, method, settings);
    TrainRows sample{engine, settings};
    Result of_sample = fit_method(sample.excerpt.engine(), method, {.seed = settings.seed});
    of_sample.train_rows = std::ssize(sample.numbers);
    Result result = extend_to_all(engine, of_sample, rule_of(Fitness::sse, 0), settings.distances);
    result.objective_by_k = of_sample.objective_by_k;
    return result;
  });
}

}  // namespace covey
