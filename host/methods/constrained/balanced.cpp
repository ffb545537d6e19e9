// k-means with bounds on the sizes (Bradley, Bennett and Demiriz, 2000).
#include "host/methods/constrained/balanced.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/constrained/balancer.hpp"
#include "host/methods/constrained/restarts.hpp"
#include "host/methods/spread.hpp"

namespace covey {
namespace {

SizeBounds bounds_of(const BalancedKMeans& method, std::int64_t n) {
  if (!method.size_min && !method.size_max) return {n / method.k, ceil_div(n, method.k)};
  const SizeBounds bounds{method.size_min.value_or(0), std::min(method.size_max.value_or(n), n)};
  const bool too_few = bounds.least > n / method.k;
  if (!too_few && bounds.most >= ceil_div(n, method.k)) return bounds;
  throw ConfigError{{
      .place = too_few ? "size_min" : "size_max",
      .cause = fmt::format("{} clusters of at {} {} rows cannot hold {} rows", method.k,
                           too_few ? "least" : "most", too_few ? bounds.least : bounds.most, n),
      .remedy = too_few ? fmt::format("lower it to {} or less", n / method.k)
                        : fmt::format("raise it to {} or more", ceil_div(n, method.k)),
  }};
}

}  // namespace

void check_options(const BalancedKMeans& method, const MatrixView& rows) {
  check_variant(method, rows);
  check_range("size_min", static_cast<double>(method.size_min.value_or(0)), 0, unbounded);
  check_range("size_max", static_cast<double>(method.size_max.value_or(1)), 1, unbounded);
}

JobSize job_size(const BalancedKMeans& method, const MatrixView& rows) {
  const std::int64_t passes = std::min<std::int64_t>(method.max_iter, 30) + 1;
  return job_of_passes(static_cast<double>(4 * passes * restarts(method, rows.rows, rows.cols)),
                       method.k, rows);
}

Result fit_method(Engine& engine, const BalancedKMeans& method, const Settings& settings) {
  const Rows& rows = engine.data().rows();
  const std::int64_t weightless =
      rows.weights != nullptr ? std::count(rows.weights, rows.weights + rows.n, 0.0) : 0;
  const SizeBounds bounds = bounds_of(method, rows.n - weightless);
  engine.set_time_limit(method.max_seconds);
  const double max_shift = method.tol > 0 ? method.tol * trimmed_variance(engine) : 0;

  const auto descend = [&](std::int64_t restart) {
    std::vector<double> means = start_of(engine, method, settings.seed, restart);
    const auto values = engine.allocate<double>(std::ssize(means));
    const Centers centers{values.data(), {1, method.k, rows.d}};
    const auto labels = engine.allocate<std::int32_t>(rows.n);
    Balancer balancer{engine, method.k, bounds};
    Descent descent;
    for (std::int64_t iteration = 0;; ++iteration) {
      const double started = engine.seconds();
      const double before = iteration > 0 ? descent.partition.cost : unbounded;
      engine.upload(values.data(), means.data(), values.size());
      balancer.label(means, labels);
      descent.record(engine, best_partition(engine, centers, labels, settings.distances));
      engine.report({.stage = "balanced k-means", .done = iteration, .total = method.max_iter});
      descent.converged = descent.converged || descent.partition.cost >= before;
      if (descent.converged || iteration == method.max_iter ||
          engine.must_stop(engine.seconds() - started)) {
        return descent;
      }
      descent.converged =
          move_to_means(engine, cluster_means(engine, labels.data(), method.k), means) <= max_shift;
    }
  };
  return best_of_restarts(engine, "balanced-kmeans", restarts(method, rows.n, rows.d), descend);
}

}  // namespace covey
