// The seedings of k-means that look at pairs of rows. Each takes one set, and may reserve the
// engine. If half the time limit passes first, they fall back on random rows.
#pragma once

#include "host/methods/seeding.hpp"

namespace covey {

/// The k distinct rows that are most central (Park and Jun, 2009).
void seed_park_jun(Engine& engine, const Centers& centers, const SeedingOptions& options);

/// The densest row, and then rows that are both dense and far from those before.
void seed_by_density(Engine& engine, const Centers& centers, const SeedingOptions& options);

/// The means of the rows around the farthest pair, and then maximin (Mishra et al., 2012).
void seed_far_efficient(Engine& engine, const Centers& centers, const SeedingOptions& options);

/// The centres of global k-means, or of its fast form, as `options.method` says.
void seed_globally(Engine& engine, const Centers& centers, const SeedingOptions& options);

}  // namespace covey
