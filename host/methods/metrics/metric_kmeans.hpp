// k-means with medians under manhattan, and with modes under hamming.
#pragma once

#include "covey/kmeans.hpp"
#include "covey/result.hpp"
#include "host/engine/engine.hpp"

namespace covey {

constexpr bool has_own_centers(Metric metric) {
  return metric == Metric::manhattan || metric == Metric::hamming;
}

/// Throws ConfigError for options that need means.
void check_metric_options(const KMeans& method);

Result fit_kmeans_by_metric(Engine& engine, const KMeans& method, const Settings& settings);

}  // namespace covey
