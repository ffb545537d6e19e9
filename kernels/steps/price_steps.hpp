// Assignment where each cluster charges its rows a price.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/membership_steps.hpp"

namespace covey {

/// A cluster that a row could go to, and how much more that would cost it, prices included.
struct Alternative {
  std::int32_t row;
  std::int32_t cluster;
  double extra;
};

namespace steps {

/// Labels a tile's rows by their least weight x exact distance + price, and lists in any order the
/// alternatives that cost at most `reach` more. `found` counts on past `capacity`. A row of no
/// weight takes its nearest centre.
struct LabelWithPrices {
  DistanceTile tile;
  Rows rows;
  Centers centers;
  std::int64_t first;
  const double* prices;
  double reach;
  std::int32_t* labels;
  Alternative* alternatives;
  std::int64_t capacity;
  std::int64_t* found;

  COVEY_HD std::int64_t size() const { return tile.count; }
  COVEY_HD std::int64_t cost() const { return 2 * tile.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto row = static_cast<std::int32_t>(first + i);
    const bool pays = rows.weight(row) > 0;
    const double weight = pays ? rows.weight(row) : 1;
    const double* rough = tile.values + i * tile.k;
    const auto charge = [&](double distance, std::int64_t c) {
      return weight * distance + (pays ? prices[c] : 0);
    };
    constexpr double slack = 4 * pairwise_tolerance;
    double limit = HUGE_VAL;
    for (std::int64_t c = 0; c < tile.k; ++c) {
      const double most = charge(rough[c] * (1 + slack), c);
      limit = most < limit ? most : limit;
    }
    limit += pays ? 2 * reach : 0;
    const auto is_open = [&](std::int64_t c) { return charge(rough[c] * (1 - slack), c) <= limit; };
    const auto exact = [&](std::int64_t c) {
      return charge(squared_distance(RowOf{rows, row}, centers.at(0, c), rows.d), c);
    };

    std::int32_t open = 0;
    std::int32_t label = 0;
    for (std::int32_t c = 0; c < tile.k; ++c) {
      open += is_open(c) ? 1 : 0;
      label = is_open(c) ? c : label;
    }
    double least = HUGE_VAL;
    for (std::int32_t c = 0; c < tile.k && open > 1; ++c) {
      const double cost = is_open(c) ? exact(c) : HUGE_VAL;
      label = cost < least ? c : label;
      least = cost < least ? cost : least;
    }
    labels[row] = label;
    for (std::int32_t c = 0; c < tile.k && open > 1 && pays; ++c) {
      const double extra = is_open(c) && c != label ? exact(c) - least : HUGE_VAL;
      if (extra > reach) continue;
      const std::int64_t slot = atomic_add(found, 1);
      if (slot < capacity) alternatives[slot] = {row, c, extra};
    }
  }
};

}  // namespace steps
}  // namespace covey
