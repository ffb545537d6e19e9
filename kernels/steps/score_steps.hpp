#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/membership_steps.hpp"

namespace covey::steps {

/// For each row of a tile that starts at `first`: the sum of u^2 x distance, and of -u ln u.
struct FuzzyTerms {
  DistanceTile tile;
  SoftRule rule;
  std::int64_t first;
  double* spreads;
  double* entropies;

  COVEY_HD std::int64_t size() const { return tile.count; }
  COVEY_HD std::int64_t cost() const { return 8 * tile.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    const double least = tile.least(i);
    double total = 0;
    double spread = 0;
    double logs = 0;
    for (std::int64_t c = 0; c < tile.k; ++c) {
      const double closeness = rule.closeness(tile.cost(i, c), least);
      total += closeness;
      spread += closeness * closeness * tile.values[i * tile.k + c];
      logs += closeness > 0 ? closeness * log(closeness) : 0;
    }
    spreads[first + i] = spread / (total * total);
    entropies[first + i] = log(total) - logs / total;
  }
};

}  // namespace covey::steps
