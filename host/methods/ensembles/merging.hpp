#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace covey {

/// Joins the two most alike of `count` groups again and again, down to `wanted` or until the
/// likeness is below `threshold`, and returns for each the first group that it is now one with.
/// join(a, b) must make likeness(a, .) that of the union. Ties go to the lowest numbers.
template <class Likeness, class Join>
std::vector<std::int32_t> merge_groups(std::int32_t count, std::int64_t wanted, double threshold,
                                       Likeness likeness, Join join) {
  std::vector<std::int32_t> owners(count);
  std::iota(owners.begin(), owners.end(), 0);
  std::vector<std::int32_t> alive = owners;
  // For each group, the most alike of the later ones. If that is stale, the value is only a bound.
  struct Partner {
    double likeness = HUGE_VAL;
    std::int32_t group = -1;
  };
  std::vector<Partner> partners(count);
  const auto refresh = [&](std::int32_t a) {
    partners[a] = {-HUGE_VAL, a};
    for (auto b = std::ranges::upper_bound(alive, a); b != alive.end(); ++b) {
      const double value = likeness(a, *b);
      if (value > partners[a].likeness) partners[a] = {value, *b};
    }
  };
  for (const std::int32_t a : alive) refresh(a);
  while (std::ssize(alive) > wanted) {
    const std::int32_t a =
        std::ranges::max(alive, {}, [&](std::int32_t g) { return partners[g].likeness; });
    const std::int32_t b = partners[a].group;
    if (b < 0) {
      refresh(a);
      continue;
    }
    if (partners[a].likeness < threshold) break;
    join(a, b);
    owners[b] = a;
    std::erase(alive, b);
    for (const std::int32_t other : alive) {
      Partner& partner = partners[other];
      if (partner.group == a || partner.group == b) partner.group = -1;
      const double value = other < a ? likeness(a, other) : -HUGE_VAL;
      if (value > partner.likeness) partner = {value, a};
    }
    refresh(a);
  }
  for (std::int32_t& owner : owners) owner = owners[owner];
  return owners;
}

}  // namespace covey
