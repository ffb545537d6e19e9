#pragma once

#include <cstdint>

#include "covey/kmeans.hpp"
#include "host/engine/engine.hpp"

namespace covey {

struct SeedingOptions {
  Seeding method = Seeding::kmeans_plus_plus;
  /// Candidates for each k-means++ centre.
  std::int64_t trials = 1;
  std::uint64_t seed = 0;
  /// The number of the batch's first set, so that a set's seeds do not depend on its batch.
  std::int64_t first_set = 0;
};

/// 2 + floor(ln k), as in scikit-learn.
std::int64_t default_trials(std::int64_t k);

/// Fills every set with rows of positive weight. The engine must be reserved for `trials`.
void seed_centers(Engine& engine, const Centers& centers, const SeedingOptions& options);

}  // namespace covey
