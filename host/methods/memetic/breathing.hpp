#pragma once

#include "covey/memetic.hpp"
#include "host/methods/memetic/outcome.hpp"

namespace covey {

/// Breathes from a solution that k-means has improved, and books each breath. Returns false if a
/// limit came before a depth of 0.
bool breathe(Improver& improver, const BreathingKMeans& method, Solution current,
             Champion& champion, Random random, std::int64_t restart = 0);

}  // namespace covey
