#pragma once

#include "host/methods/scores/contingency.hpp"

namespace covey {

/// The most weight that a one-to-one pairing of labels can hold. `cells` are as `overlaps` gives
/// them. Only they are visited, since a table of many labels is nearly empty.
double heaviest_pairing(std::span<const Overlap> cells, std::int64_t a_count, std::int64_t b_count);

}  // namespace covey
