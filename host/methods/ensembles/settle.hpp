#pragma once

#include "host/methods/partition.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

/// The partition with these labels, at least k clusters, and their means as centres. A row with no
/// label, or in a cluster of no weight, takes its nearest centre. Empty clusters come last, with
/// copies of the first centre.
Partition settle(Engine& engine, const Labelling& clusters, std::int64_t k, bool with_distances);

}  // namespace covey
