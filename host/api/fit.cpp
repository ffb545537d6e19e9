#include <fmt/core.h>

#include <algorithm>

#include "covey/covey.hpp"
#include "host/engine/checks.hpp"
#include "host/engine/scaling.hpp"
#include "host/methods/kmeans.hpp"

namespace covey {
namespace {

void require_something_to_fit(const Engine& engine) {
  const Rows& rows = engine.data().rows();
  if (!engine.data().directionless().empty() &&
      std::all_of(rows.weights, rows.weights + rows.n, [](double weight) { return weight == 0; })) {
    throw DataError{{.cause = "every row has length zero, so none has a cosine distance",
                     .remedy = "check the data, or use --metric sqeuclidean"}};
  }
  const double largest = engine.magnitudes().largest;
  if (largest > 0 && largest < 1 / max_magnitude) {
    throw DataError{{
        .cause = fmt::format("the largest value is {}, too small for distances to be told apart",
                             largest),
        .remedy = "use --scale standard",
    }};
  }
}

template <class Method>
Result fit_with(const MatrixView& rows, const Method& method, const Settings& settings) {
  const Clock::time_point start = Clock::now();
  check_shape(rows);
  check_options(method, rows);
  check_weights(settings.weights, rows.rows);
  std::unique_ptr<Backend> backend = choose_backend(settings.compute, job_size(method, rows));
  const Threads threads{settings.compute.threads};
  const PreparedRows data{rows, settings.weights,
                          fit_scaling(rows, settings.weights, settings.scale, threads),
                          method.metric, threads};
  Engine engine{std::move(backend), data, settings.compute, start};
  require_something_to_fit(engine);
  Result result = fit_method(engine, method, settings);
  result.seconds = engine.seconds();
  return result;
}

}  // namespace

Result fit(const MatrixView& rows, const KMeans& method, const Settings& settings) {
  return fit_with(rows, method, settings);
}

}  // namespace covey
