// The populations of memetic, after Fränti (2000) and HG-means (Gribel and Vidal, 2019).
#pragma once

#include "covey/memetic.hpp"
#include "host/methods/memetic/outcome.hpp"

namespace covey {

struct Evolved {
  Champion champion;
  /// The last population, best first.
  std::vector<Solution> members;
  std::int64_t populations = 0;
};

/// `given` is the first individual's centres, or is empty.
Evolved evolve(Improver& improver, const Memetic& method, const std::vector<double>& given,
               std::uint64_t seed);

}  // namespace covey
