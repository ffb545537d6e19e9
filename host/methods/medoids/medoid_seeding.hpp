#pragma once

#include "covey/medoids.hpp"
#include "host/methods/medoids/medoid_set.hpp"

namespace covey {

/// Gives the set k new medoids among its members, which repeat only if there are too few. Once
/// half the time limit has passed, the rest are random. `restart` picks the random numbers.
void seed_medoids(MedoidSet& set, MedoidSeeding seeding, std::int64_t k, std::uint64_t seed,
                  std::int64_t restart);

/// The numbers of the rows that these centres are copies of. Throws DataError if one is not a row
/// of positive weight. It reserves the engine.
RowNumbers find_rows(Engine& engine, const MatrixView& centers);

}  // namespace covey
