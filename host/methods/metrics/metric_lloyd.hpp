// Lloyd's iterations where centres are medians or modes, or means beside modes.
#pragma once

#include <functional>
#include <string>

#include "host/methods/lloyd.hpp"
#include "host/methods/metrics/ordered_features.hpp"
#include "kernels/steps/dissimilarity.hpp"

namespace covey {

struct MetricFit {
  std::string algorithm;
  std::int64_t k = 1;
  std::int64_t n_init = 1;
  Dissimilarity metric;
  LloydOptions lloyd;
  /// Fills a batch of sets, of which the first has this number.
  std::function<void(const Centers&, std::int64_t first_set)> seed;
  bool with_distances = false;
};

/// The best of the restarts, the first on a tie.
Result fit_by_metric(Engine& engine, const OrderedFeatures& features, const MetricFit& fit);

}  // namespace covey
