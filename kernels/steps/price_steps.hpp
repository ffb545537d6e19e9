// Assignment where each cluster charges its rows a price.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/membership_steps.hpp"
#include "kernels/steps/typed_row.hpp"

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
    std::int32_t label = 0;
    double first_cost = HUGE_VAL;
    double second_cost = HUGE_VAL;
    double farthest = 0;
    for (std::int32_t c = 0; c < tile.k; ++c) {
      const double cost = charge(rough[c], c);
      const double loser = cost < first_cost ? first_cost : cost;
      second_cost = loser < second_cost ? loser : second_cost;
      label = cost < first_cost ? c : label;
      first_cost = cost < first_cost ? cost : first_cost;
      farthest = rough[c] > farthest ? rough[c] : farthest;
    }
    labels[row] = label;
    // No rough cost is further than half of this from the exact one.
    const double doubt = 4 * pairwise_tolerance * (weight * farthest + fabs(first_cost) + reach);
    const double limit = first_cost + doubt + (pays ? reach : 0);
    if (second_cost > limit) return;

    const auto exact = [&](std::int64_t c) {
      const auto distance = [&](const auto& x) {
        return squared_distance(x, centers.at(0, c), rows.d);
      };
      return charge(with_row(rows, row, distance), c);
    };
    double least = exact(label);
    for (std::int32_t c = 0; c < tile.k && second_cost <= first_cost + doubt; ++c) {
      const double cost = charge(rough[c], c) <= first_cost + doubt ? exact(c) : HUGE_VAL;
      if (cost > least || (cost == least && c > label)) continue;
      least = cost;
      labels[row] = label = c;
    }
    for (std::int32_t c = 0; c < tile.k && pays; ++c) {
      if (charge(rough[c], c) > limit || c == label) continue;
      const double extra = exact(c) - least;
      if (extra > reach) continue;
      const std::int64_t slot = atomic_add(found, 1);
      if (slot < capacity) alternatives[slot] = {row, c, extra};
    }
  }
};

}  // namespace steps
}  // namespace covey
