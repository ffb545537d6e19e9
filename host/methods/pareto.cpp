#include "host/methods/pareto.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace covey {
namespace {

using Indices = std::vector<std::int64_t>;

Indices indices_below(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Each front by rising first objective. In that order, whatever dominates an individual comes
/// before it, and a front dominates it just when the front's latest member does.
std::vector<Indices> fronts_of(std::span<const Objectives> objectives) {
  Indices order = indices_below(objectives.size());
  std::ranges::sort(order, {}, [&](std::int64_t i) { return std::pair{objectives[i], i}; });
  std::vector<Indices> fronts;
  for (const std::int64_t i : order) {
    auto front = std::ranges::partition_point(fronts, [&](const Indices& members) {
      return dominates(objectives[members.back()], objectives[i]);
    });
    if (front == fronts.end()) front = fronts.emplace(front);
    front->push_back(i);
  }
  return fronts;
}

Indices without_repeats(Indices front, std::span<const Objectives> objectives) {
  const auto repeats =
      std::ranges::unique(front, {}, [&](std::int64_t i) { return objectives[i]; });
  front.erase(repeats.begin(), repeats.end());
  return front;
}

}  // namespace

bool dominates(const Objectives& a, const Objectives& b) {
  return a[0] <= b[0] && a[1] <= b[1] && a != b;
}

std::vector<ParetoRank> pareto_ranks(std::span<const Objectives> objectives) {
  std::vector<ParetoRank> ranks(objectives.size());
  for (std::int64_t number = 0; const Indices& members : fronts_of(objectives)) {
    for (const std::int64_t i : members) ranks[i].front = number;
    ++number;
    const Indices front = without_repeats(members, objectives);
    ranks[front.front()].crowding = ranks[front.back()].crowding = HUGE_VAL;
    for (const int axis : {0, 1}) {
      const auto gap = [&](std::size_t from, std::size_t to) {
        return std::abs(objectives[front[to]][axis] - objectives[front[from]][axis]);
      };
      const double range = gap(0, front.size() - 1);
      for (std::size_t place = 1; place + 1 < front.size() && std::isfinite(range); ++place) {
        ranks[front[place]].crowding += gap(place - 1, place + 1) / range;
      }
    }
  }
  return ranks;
}

std::vector<std::int64_t> survivors(std::span<const ParetoRank> ranks, std::int64_t count) {
  Indices order = indices_below(ranks.size());
  std::ranges::sort(order, [&](std::int64_t a, std::int64_t b) {
    return ranks[a].beats(ranks[b]) || (a < b && !ranks[b].beats(ranks[a]));
  });
  order.resize(std::min(count, std::ssize(order)));
  return order;
}

std::int64_t tournament(std::span<const ParetoRank> ranks, Uniforms& random) {
  const std::int64_t first = random.below(std::ssize(ranks));
  const std::int64_t second = random.below(std::ssize(ranks));
  return ranks[second].beats(ranks[first]) ? second : first;
}

std::vector<std::int64_t> pareto_front(std::span<const Objectives> objectives) {
  return objectives.empty() ? Indices{}
                            : without_repeats(fronts_of(objectives).front(), objectives);
}

}  // namespace covey
