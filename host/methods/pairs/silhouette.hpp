#pragma once

#include <span>
#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// Each row's silhouette (Rousseeuw, 1987) under the engine's metric, where sqeuclidean counts as
/// Euclidean unless `squared`. Weights count as repeats. It is 0 for a row that is alone in its
/// cluster, and for one with a negative label, which is left out. Empty if interrupted.
std::vector<double> silhouette(Engine& engine, std::span<const std::int32_t> labels, std::int64_t k,
                               bool squared = false);

}  // namespace covey
