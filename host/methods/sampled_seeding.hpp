// Seedings that take the means of random groups of rows.
#pragma once

#include "host/methods/seeding.hpp"

namespace covey {

/// The means of a random partition in which no cluster is empty.
void seed_random_partition(Engine& engine, const Centers& centers, const SeedingOptions& options);

/// Bradley and Fayyad (1998): clusters samples, and then the pool of their centres.
void seed_bradley_fayyad(Engine& engine, const Centers& centers, const SeedingOptions& options);

}  // namespace covey
