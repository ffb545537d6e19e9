#include <fmt/core.h>

#include "covey/error.hpp"
#include "covey/medoids.hpp"
#include "host/api/with_engine.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/medoids/medoids.hpp"
#include "host/methods/pairs/global_kmeans.hpp"
#include "host/methods/train_rows.hpp"

namespace covey {
namespace {

/// `work` gets the engine, and whether to fit a sample.
template <class Method, class Work>
Result checked_fit(const MatrixView& rows, const Method& method, const Settings& settings,
                   Work work) {
  check_shape(rows);
  check_options(method, rows);
  check_range("train_rows", static_cast<double>(settings.train_rows), 0, unbounded);
  const bool samples = settings.train_rows > 0 && settings.train_rows < rows.rows;
  MatrixView trained = rows;
  if (samples) trained.rows = settings.train_rows;
  if (trained.rows < method.k) {
    throw ConfigError{
        {.place = "train_rows",
         .cause = fmt::format("{} rows are too few for {} clusters", trained.rows, method.k),
         .remedy = "raise it to many times k"}};
  }
  JobSize job = job_size(method, rows);
  job.products = job_size(method, trained).products;
  return with_engine(rows, method.metric, settings, job, [&](Engine& engine) {
    Result result = work(engine, samples);
    result.seconds = engine.seconds();
    return result;
  });
}

}  // namespace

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
