// Rough k-means (Lingras and West, 2004), with the ratio test of Peters (2006).
#include "host/methods/constrained/rough.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "host/methods/cluster_means.hpp"
#include "host/methods/constrained/restarts.hpp"
#include "host/methods/pairs/density.hpp"
#include "host/methods/spread.hpp"
#include "host/methods/tiles.hpp"
#include "kernels/steps/rough_steps.hpp"

namespace covey {
namespace {

/// `sets` holds the k lower sets and then the k boundaries.
ClusterMeans blend(const ClusterMeans& sets, double lower_weight, std::int64_t d) {
  const std::int64_t k = std::ssize(sets.weights) / 2;
  ClusterMeans means{std::vector<double>(k), std::vector<double>(k * d)};
  for (std::int64_t c = 0; c < k; ++c) {
    means.weights[c] = sets.weights[c] + sets.weights[k + c];
    const double share = sets.weights[c] == 0 ? 0 : (sets.weights[k + c] == 0 ? 1 : lower_weight);
    for (std::int64_t i = c * d; i < (c + 1) * d; ++i) {
      means.values[i] = share * sets.values[i] + (1 - share) * sets.values[k * d + i];
    }
  }
  return means;
}

class RoughRun {
 public:
  RoughRun(Engine& engine, const RoughKMeans& method, const Settings& settings)
      : engine_(engine),
        method_(method),
        settings_(settings),
        max_shift_(method.tol > 0 ? method.tol * trimmed_variance(engine) : 0),
        values_(engine.allocate<double>(method.k * engine.rows().d)),
        centers_{values_.data(), {1, method.k, engine.rows().d}},
        ones_(engine.upload(penalties_of({}, 0, method.k))),
        shared_(engine.allocate<std::uint8_t>(tile_rows(engine.rows().n, method.k))),
        sums_(engine, 2 * method.k, shared_.size()) {
    if (!method.density_weighted) return;
    densities_ = engine.upload(
        densities(engine, method.k, {method.bandwidth, method.density_sample, settings.seed}));
  }

  Descent descend(std::int64_t restart) {
    std::vector<double> centers = start_of(engine_, method_, settings_.seed, restart);
    const auto labels = engine_.allocate<std::int32_t>(engine_.rows().n);
    engine_.reserve({.shape = centers_.shape});
    Descent descent;
    // The centres follow from the sets, which can cycle.
    std::set<std::size_t> seen;
    for (std::int64_t iteration = 0;; ++iteration) {
      const double started = engine_.seconds();
      engine_.upload(values_.data(), centers.data(), values_.size());
      const ClusterMeans sets = sum_sets(labels);
      descent.record(engine_, best_partition(engine_, centers_, labels, settings_.distances));
      engine_.report({.stage = "rough k-means", .done = iteration, .total = method_.max_iter});
      if (descent.converged || iteration == method_.max_iter ||
          engine_.must_stop(engine_.seconds() - started)) {
        warn_of_unsure_clusters(sets, descent);
        return descent;
      }
      const double shift =
          move_to_means(engine_, blend(sets, method_.lower_weight, centers_.shape.d), centers);
      const std::string_view bytes{reinterpret_cast<const char*>(centers.data()),
                                   centers.size() * sizeof(double)};
      descent.converged =
          shift <= max_shift_ || !seen.insert(std::hash<std::string_view>{}(bytes)).second;
    }
  }

 private:
  ClusterMeans sum_sets(const Buffer<std::int32_t>& labels) {
    const double* const densities = densities_.size() > 0 ? densities_.data() : nullptr;
    for_tiles(engine_, centers_, ones_,
              [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
                const steps::MarkRoughSets marks{tile,          engine_.rows(),    centers_,
                                                 first,         method_.threshold, labels.data(),
                                                 shared_.data()};
                engine_.for_each({marks, steps::SumRoughSets{marks, densities, sums_.parts()}});
              });
    return sums_.take();
  }

  void warn_of_unsure_clusters(const ClusterMeans& sets, Descent& descent) const {
    std::int64_t unsure = 0;
    for (std::int64_t c = 0; c < method_.k; ++c) {
      unsure += sets.weights[c] == 0 && sets.weights[method_.k + c] > 0 ? 1 : 0;
    }
    if (unsure == 0) return;
    descent.warnings.push_back(fmt::format(
        "{} of the {} clusters have no row that is surely theirs; lower the threshold towards 1",
        unsure, method_.k));
  }

  Engine& engine_;
  const RoughKMeans& method_;
  const Settings& settings_;
  double max_shift_;
  Buffer<double> values_;
  Centers centers_;
  Buffer<double> ones_;
  Buffer<std::uint8_t> shared_;
  MeanSums sums_;
  Buffer<double> densities_;
};

}  // namespace

void check_options(const RoughKMeans& method, const MatrixView& rows) {
  check_variant(method, rows);
  check_range("threshold", method.threshold, 1, 1e6);
  check_range("lower_weight", method.lower_weight, 0, 1);
  check_range("bandwidth", method.bandwidth, 0, max_magnitude);
  check_range("density_sample", static_cast<double>(method.density_sample), 1, unbounded);
}

JobSize job_size(const RoughKMeans& method, const MatrixView& rows) {
  const std::int64_t passes = std::min<std::int64_t>(method.max_iter, 30) + 1;
  return job_of_passes(static_cast<double>(4 * passes * restarts(method, rows.rows, rows.cols)),
                       method.k, rows);
}

Result fit_method(Engine& engine, const RoughKMeans& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  RoughRun run{engine, method, settings};
  return best_of_restarts(engine, "rough-kmeans",
                          restarts(method, engine.rows().n, engine.rows().d),
                          [&](std::int64_t restart) { return run.descend(restart); });
}

}  // namespace covey
