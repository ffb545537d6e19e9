#pragma once

#include "covey/categories.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// Fits the rows of `trained`, which is `whole` or a sample of it, and labels those of `whole`.
Result fit_centroids(Engine& whole, Engine& trained, const FuzzyKModes& method,
                     const Settings& settings);

}  // namespace covey
