#include <limits>
#include <optional>

#include "covey/categories.hpp"
#include "covey/error.hpp"
#include "host/api/with_engine.hpp"
#include "host/methods/categories/fuzzy_modes.hpp"
#include "host/methods/categories/modes.hpp"
#include "host/methods/categories/nsga_fmc.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/train_rows.hpp"

namespace covey {
namespace {

/// Returns whether the fit takes a sample.
template <class Method>
bool check_common(const MatrixView& rows, const Method& method, const Settings& settings) {
  check_shape(rows);
  check_k(method.k, method.centers, rows);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e9);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  if constexpr (requires { method.n_init; })
    check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  if constexpr (requires { method.tol; })
    check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  if constexpr (requires { method.fuzziness; }) {
    check_range("fuzziness", method.fuzziness, 1, max_fuzziness);
    check_fuzziness("fuzziness", method.fuzziness);
  }
  return takes_sample(settings, method.k, rows.rows);
}

/// A comparison here costs about ten times what a product does in k-means.
JobSize job_of(const MatrixView& rows, std::int64_t k, const Settings& settings, double passes) {
  const std::int64_t trained =
      settings.train_rows > 0 ? std::min(settings.train_rows, rows.rows) : rows.rows;
  return job_of_passes(
      10 * (1 + passes * static_cast<double>(trained) / static_cast<double>(rows.rows)), k, rows);
}

template <class Method>
double expected_passes(const Method& method, const MatrixView& rows) {
  return static_cast<double>(restarts(method, rows.rows, rows.cols) *
                             std::min<std::int64_t>(method.max_iter, 10));
}

/// Categories have no scale.
const Scaling unscaled;

Result timed(const Engine& engine, Result result) {
  result.seconds = engine.seconds();
  return result;
}

template <class Method>
Result fit_fuzzy(const MatrixView& rows, const Method& method, const Settings& settings,
                 bool samples, double passes) {
  const auto work = [&](Engine& engine) {
    engine.set_time_limit(method.max_seconds);
    if (!samples) return timed(engine, fit_centroids(engine, engine, method, settings));
    TrainRows sample{engine, settings};
    Result result = fit_centroids(engine, sample.excerpt.engine(), method, settings);
    result.train_rows = std::ssize(sample.numbers);
    return timed(engine, std::move(result));
  };
  return with_engine(rows, Metric::matching, settings, job_of(rows, method.k, settings, passes),
                     work, &unscaled);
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
  const bool samples = check_common(rows, method, settings);
  const auto work = [&](Engine& engine) {
    return timed(engine, samples ? fit_sample(engine, method, settings)
                                 : fit_method(engine, method, settings));
  };
  return with_engine(rows, Metric::matching, settings,
                     job_of(rows, method.k, settings, expected_passes(method, rows)), work,
                     &unscaled);
}

Result fit(const MatrixView& rows, const KPrototypes& method, const Settings& settings) {
  const Clock::time_point start = Clock::now();
  const bool samples = check_common(rows, method, settings);
  check_range("gamma", method.gamma.value_or(0), 0, max_magnitude * max_magnitude);
  const Scaling scaling = numeric_scaling(rows, method, settings);
  const double scaling_seconds = std::chrono::duration<double>{Clock::now() - start}.count();
  const auto work = [&](Engine& engine) {
    KPrototypes complete = method;
    if (!method.gamma) complete.gamma = default_gamma(engine, method, settings.weights);
    Result result =
        samples ? fit_sample(engine, complete, settings) : fit_method(engine, complete, settings);
    result.seconds = scaling_seconds + engine.seconds();
    return result;
  };
  return with_engine(rows, Metric::mixed, settings,
                     job_of(rows, method.k, settings, expected_passes(method, rows)), work,
                     &scaling);
}

Result fit(const MatrixView& rows, const FuzzyKModes& method, const Settings& settings) {
  const bool samples = check_common(rows, method, settings);
  return fit_fuzzy(rows, method, settings, samples, expected_passes(method, rows));
}

Result fit(const MatrixView& rows, const NsgaFmc& method, const Settings& settings) {
  const bool samples = check_common(rows, method, settings);
  check_range("k", static_cast<double>(method.k), 2, unbounded);
  check_range("population", static_cast<double>(method.population), 1, 60000);
  check_range("crossover_rate", method.crossover_rate, 0, 1);
  check_range("mutation_rate", method.mutation_rate, 0, 1);
  return fit_fuzzy(rows, method, settings, samples,
                   static_cast<double>(2 * method.population * (method.max_iter + 1)));
}

}  // namespace covey
