#pragma once

#include "covey/fuzzy.hpp"
#include "covey/result.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_literal_efcm(const FuzzyCMeans& method, const MatrixView& rows);

/// Minimises the sum of the clusters' variances by a swarm whose particles are whole matrices of
/// memberships. `rule` serves only the model that is returned.
Result fit_literal_efcm(Engine& engine, const FuzzyCMeans& method, const SoftRule& rule,
                        const Settings& settings);

}  // namespace covey
