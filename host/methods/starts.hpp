#pragma once

#include "host/methods/seeding.hpp"

namespace covey {

/// How many sets may keep state for each row together: as many as fit in 40 bytes a row, or 32 MB.
std::int64_t batch_sets(const Engine& engine, std::int64_t k);

/// Seeds any number of sets, a batch at a time, and gives each up to `lloyd_iterations` of k-means.
/// Returns the passes that those took.
std::int64_t make_starts(Engine& engine, const Centers& centers, Seeding method, std::uint64_t seed,
                         std::int64_t lloyd_iterations = 0);

}  // namespace covey
