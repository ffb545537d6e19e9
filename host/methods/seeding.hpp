#pragma once

#include <cstdint>

#include "covey/kmeans.hpp"
#include "host/engine/engine.hpp"

namespace covey {

struct SeedingOptions {
  Seeding method = Seeding::automatic;
  /// Candidates for each k-means++ centre. 0 picks 2 + floor(ln k), as scikit-learn does.
  std::int64_t trials = 0;
  std::uint64_t seed = 0;
  /// The number of the batch's first set, so that a set's seeds do not depend on its batch.
  std::int64_t first_set = 0;
  std::int64_t rounds = KMeans{}.rounds;
  double oversampling = KMeans{}.oversampling;
  std::int64_t subsamples = KMeans{}.n_subsamples;
  double sample_fraction = KMeans{}.sample_fraction;
  std::int64_t candidates = 0;
};

/// Seeds every set, and leaves the engine reserved for `next`, which must have room for them.
/// A seeding that `repeats` makes set 0 only, and leaves the others to the automatic one.
void seed_centers(Engine& engine, const Centers& centers, SeedingOptions options, Workload next);

/// k different rows of positive weight for each set, all equally likely; rows repeat only if there
/// are fewer than k. Centres below `first_center` are left as they are.
void seed_forgy(Engine& engine, const Centers& centers, const SeedingOptions& options,
                std::int64_t first_center = 0);

}  // namespace covey
