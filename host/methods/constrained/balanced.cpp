// k-means with bounds on the sizes (Bradley, Bennett and Demiriz, 2000).
#include "host/methods/constrained/balanced.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/constrained/restarts.hpp"
#include "host/methods/constrained/transport.hpp"
#include "host/methods/spread.hpp"
#include "host/methods/tiles.hpp"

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

/// Finds the cheapest labels of legal sizes. The device labels all rows at the present prices, and
/// the host sees only those that are nearly as cheap elsewhere. Prices are kept between calls.
class Balancer {
 public:
  Balancer(Engine& engine, const Centers& centers, SizeBounds bounds)
      : engine_(engine),
        centers_(centers),
        bounds_(bounds),
        prices_(centers.shape.k),
        ones_(engine.upload(penalties_of({}, 0, centers.shape.k))),
        alternatives_(engine.allocate<Alternative>(engine.rows().n + 4096)) {
    const Rows& rows = engine.data().rows();
    const double cost = best_partition(engine, centers, label_rows(engine, centers), false).cost;
    const double largest = engine.magnitudes().largest;
    least_reach_ = cost > 0 ? 0x1p-12 * cost / static_cast<double>(rows.n)
                            : (largest > 0 ? 0x1p-40 * largest * largest : 1);
    reach_ = 512 * least_reach_;
  }

  void label(const Buffer<std::int32_t>& labels) {
    const Rows& rows = engine_.data().rows();
    double rise = 0;
    for (bool solved = false; !solved;) {
      const Array<Alternative> alternatives = label_at_prices(labels);
      const Array<std::int32_t> chosen = engine_.download(labels.data(), rows.n);
      std::vector<std::int64_t> sizes(prices_.size());
      for (std::int64_t row = 0; row < rows.n; ++row)
        sizes[chosen[row]] += rows.weight(row) > 0 ? 1 : 0;
      const TransportOutcome outcome =
          transport({chosen, std::move(sizes), alternatives, reach_}, bounds_, prices_);
      solved = outcome.solved;
      rise += outcome.rise;
      if (solved) engine_.upload(labels.data(), chosen.data(), rows.n);
      reach_ *= 2 * std::ssize(alternatives) > alternatives_.size() ? 1 : 3;
    }
    reach_ = std::clamp(1.5 * rise, least_reach_, std::max(reach_, least_reach_));
  }

 private:
  Array<Alternative> label_at_prices(const Buffer<std::int32_t>& labels) {
    const Buffer<double> prices = engine_.upload(prices_);
    for (std::int64_t before = 0;;) {
      const auto found = engine_.zeros<std::int64_t>(1);
      for_tiles(engine_, centers_, ones_,
                [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
                  engine_.for_each({steps::LabelWithPrices{
                      tile, engine_.rows(), centers_, first, prices.data(), reach_, labels.data(),
                      alternatives_.data(), alternatives_.size(), found.data()}});
                });
      const std::int64_t count = engine_.on_host(found)[0];
      if (count <= alternatives_.size()) return engine_.download(alternatives_.data(), count);
      // A shorter reach sheds no ties.
      if (before > 0 && 10 * count > 9 * before && reach_ < 512 * least_reach_) {
        alternatives_ = engine_.allocate<Alternative>(2 * count + 1);
      } else {
        reach_ /= 3;
        before = count;
      }
    }
  }

  Engine& engine_;
  Centers centers_;
  SizeBounds bounds_;
  std::vector<double> prices_;
  Buffer<double> ones_;
  Buffer<Alternative> alternatives_;
  double least_reach_ = 0;
  double reach_ = 0;
};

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
    const Buffer<double> values = engine.upload(means);
    const Centers centers{values.data(), {1, method.k, rows.d}};
    const auto labels = engine.allocate<std::int32_t>(rows.n);
    engine.reserve({.shape = centers.shape});
    Balancer balancer{engine, centers, bounds};
    Descent descent;
    for (std::int64_t iteration = 0;; ++iteration) {
      const double started = engine.seconds();
      const double before = iteration > 0 ? descent.partition.cost : unbounded;
      balancer.label(labels);
      descent.record(engine, best_partition(engine, centers, labels, settings.distances));
      engine.report({.stage = "balanced k-means", .done = iteration, .total = method.max_iter});
      descent.converged = descent.converged || descent.partition.cost >= before;
      if (descent.converged || iteration == method.max_iter ||
          engine.must_stop(engine.seconds() - started)) {
        return descent;
      }
      descent.converged =
          move_to_means(engine, cluster_means(engine, labels.data(), method.k), means) <= max_shift;
      engine.upload(values.data(), means.data(), values.size());
    }
  };
  return best_of_restarts(engine, "balanced-kmeans", restarts(method, rows.n, rows.d), descend);
}

}  // namespace covey
