// k-modes and k-prototypes.
#pragma once

#include "covey/categories.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// [d]: 1 for each feature that holds categories. Throws ConfigError for one that does not exist.
std::vector<std::uint8_t> categorical_mask(const KPrototypes& method, std::int64_t d);

/// The mean variance of the numeric features as the engine holds them, or 1 if that is 0.
double default_gamma(const Engine& engine, const KPrototypes& method,
                     std::span<const double> weights);

Result fit_method(Engine& engine, const KModes& method, const Settings& settings);

/// `method.gamma` must be set.
Result fit_method(Engine& engine, const KPrototypes& method, const Settings& settings);

}  // namespace covey
