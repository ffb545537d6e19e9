// What the metrics are called, and which of them each kind of method takes.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "covey/settings.hpp"

namespace covey {

/// Those that come down to squared distances, and so serve any method whose centres are means.
inline constexpr std::array squared_metrics{Metric::sqeuclidean, Metric::cosine,
                                            Metric::correlation};

/// Those that have a best centre for any rows.
inline constexpr std::array kmeans_metrics{Metric::sqeuclidean, Metric::cosine, Metric::correlation,
                                           Metric::manhattan, Metric::hamming};

/// For methods that need only the distances between rows.
inline constexpr std::array point_metrics{Metric::euclidean,   Metric::sqeuclidean, Metric::cosine,
                                          Metric::correlation, Metric::manhattan,   Metric::hamming,
                                          Metric::precomputed};

std::string_view name_of(Metric metric);

/// Of the sum of each row's cost at its centre.
std::string_view objective_name_of(Metric metric);

/// Throws ConfigError unless the metric is among those allowed.
void check_metric(Metric metric, std::span<const Metric> allowed = squared_metrics);

}  // namespace covey
