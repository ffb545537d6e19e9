// The selection of NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), for two objectives.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/steps/random.hpp"

namespace covey {

/// Both are minimised. An individual that is infinite in both ranks last.
using Objectives = std::array<double, 2>;

/// Whether `a` is no worse in either objective, and better in one.
bool dominates(const Objectives& a, const Objectives& b);

struct ParetoRank {
  /// 0 where nothing dominates the individual, 1 where only those do, and so on.
  std::int64_t front = 0;
  /// The gaps between its neighbours in the front, over the front's ranges. Infinite at the ends.
  double crowding = 0;

  bool beats(const ParetoRank& other) const {
    return front != other.front ? front < other.front : crowding > other.crowding;
  }
};

/// One for each individual, in O(n log n). Of those with equal objectives, all but the first have a
/// crowding of 0.
std::vector<ParetoRank> pareto_ranks(std::span<const Objectives> objectives);

/// The indices of the best `count` individuals, the best first, and the lower index on a tie.
std::vector<std::int64_t> survivors(std::span<const ParetoRank> ranks, std::int64_t count);

/// The better of two individuals drawn at random.
std::int64_t tournament(std::span<const ParetoRank> ranks, Uniforms& random);

/// The indices of the first front by rising first objective, without repeated objectives.
std::vector<std::int64_t> pareto_front(std::span<const Objectives> objectives);

}  // namespace covey
