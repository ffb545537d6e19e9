#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace covey {

/// For each of k places, the item of k that it gets in a pairing of least total cost(place, item).
/// The Hungarian method by shortest augmenting paths: O(k^3) at worst, in O(k) memory.
std::vector<std::int64_t> least_cost_matching(
    std::int64_t k, const std::function<double(std::int64_t, std::int64_t)>& cost);

}  // namespace covey
