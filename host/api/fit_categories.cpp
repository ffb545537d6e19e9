#include "covey/categories.hpp"
#include "covey/error.hpp"
#include "host/api/fit_with.hpp"
#include "host/methods/categories/fuzzy_modes.hpp"
#include "host/methods/categories/modes.hpp"
#include "host/methods/categories/nsga_fmc.hpp"
#include "host/methods/categories/options.hpp"

namespace covey {
namespace {

/// These methods have no choice of metric, so their public structs hold none.
template <class Method>
struct WithMetric : Method {
  Metric metric = Metric::matching;
};

template <class Method, class Work>
Result fit_unscaled(const MatrixView& rows, const Method& method, const Settings& settings,
                    Work work) {
  const Scaling none;
  return checked_fit(rows, WithMetric<Method>{method}, settings, work, &none);
}

template <class Method>
Result fit_fuzzy(const MatrixView& rows, const Method& method, const Settings& settings) {
  return fit_unscaled(rows, method, settings, [&](Engine& engine, bool samples) {
    engine.set_time_limit(method.max_seconds);
    if (!samples) return fit_centroids(engine, engine, method, settings);
    TrainRows sample{engine, settings};
    Result result = fit_centroids(engine, sample.excerpt.engine(), method, settings);
    result.train_rows = std::ssize(sample.numbers);
    return result;
  });
}

Scaling numeric_scaling(const MatrixView& rows, const KPrototypes& method,
                        const Settings& settings) {
  if (settings.scale == Scale::unit) {
    throw ConfigError{{.place = "scale",
                       .cause = "rows that hold categories have no length",
                       .remedy = "use --scale standard, minmax or robust"}};
  }
  const std::vector<std::uint8_t> mask = categorical_mask(method, rows.cols);
  check_weights(settings.weights, rows.rows);
  Scaling scaling =
      fit_scaling(rows, settings.weights, settings.scale, Threads{settings.compute.threads});
  for (std::size_t f = 0; f < scaling.shift.size(); ++f) {
    if (mask[f] != 0) std::tie(scaling.shift[f], scaling.factor[f]) = std::pair{0, 1};
  }
  return scaling;
}

}  // namespace

Result fit(const MatrixView& rows, const KModes& method, const Settings& settings) {
  return fit_unscaled(rows, method, settings, [&](Engine& engine, bool samples) {
    return samples ? fit_sample(engine, method, settings) : fit_method(engine, method, settings);
  });
}

Result fit(const MatrixView& rows, const KPrototypes& method, const Settings& settings) {
  const Clock::time_point start = Clock::now();
  check_shape(rows);
  if (rows.is_sparse()) {
    throw DataError{
        {.cause = "k-prototypes does not take sparse rows", .remedy = "give a dense matrix"}};
  }
  const Scaling scaling = numeric_scaling(rows, method, settings);
  const auto work = [&](Engine& engine, bool samples) {
    KPrototypes complete = method;
    if (!method.gamma) complete.gamma = default_gamma(engine, method, settings.weights);
    return samples ? fit_sample(engine, complete, settings)
                   : fit_method(engine, complete, settings);
  };
  Result result =
      checked_fit(rows, WithMetric<KPrototypes>{method, Metric::mixed}, settings, work, &scaling);
  result.seconds = std::chrono::duration<double>{Clock::now() - start}.count();
  return result;
}

Result fit(const MatrixView& rows, const FuzzyKModes& method, const Settings& settings) {
  return fit_fuzzy(rows, method, settings);
}

Result fit(const MatrixView& rows, const NsgaFmc& method, const Settings& settings) {
  return fit_fuzzy(rows, method, settings);
}

}  // namespace covey
