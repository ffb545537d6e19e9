#pragma once

#include "host/methods/seeding.hpp"

namespace covey {

/// k-means|| (Bahmani et al., 2012): a few passes each draw many candidates, and k-means on those,
/// weighted by the rows nearest to them, gives the seeds. It reserves the engine as it needs.
void seed_in_parallel(Engine& engine, const Centers& centers, const SeedingOptions& options);

}  // namespace covey
