// How searches choose parents and survivors.
#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey {

/// A roulette wheel.
struct Wheel {
  /// The running totals of the slots' weights.
  double* totals;
  std::int64_t slots;

  /// The slot that a uniform number in [0, 1) falls in.
  COVEY_HD std::int64_t spin(double uniform) const {
    const double target = uniform * totals[slots - 1];
    std::int64_t low = 0;
    for (std::int64_t high = slots - 1; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      if (totals[middle] > target) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
};

/// How many of the costs come before number `i`: those that are lower, or equal and earlier.
COVEY_HD std::int64_t rank_among(const double* costs, std::int64_t count, std::int64_t i) {
  std::int64_t rank = 0;
  for (std::int64_t j = 0; j < i; ++j) rank += costs[j] <= costs[i] ? 1 : 0;
  for (std::int64_t j = i; j < count; ++j) rank += costs[j] < costs[i] ? 1 : 0;
  return rank;
}

/// The leader's cost over this member's: from 0 to 1, in any units.
COVEY_HD double affinity(const Population& population, std::int64_t member) {
  const double cost = population.costs[member];
  return cost > 0 ? population.costs[population.state->leader] / cost : 1;
}

namespace steps {

/// Lists the members, best first. The leader comes before its equals.
struct RankMembers {
  Population population;
  std::int64_t* ranked;

  COVEY_HD std::int64_t size() const { return population.members.shape.sets; }
  COVEY_HD std::int64_t cost() const { return size(); }
  COVEY_HD void operator()(std::int64_t member) const {
    const double* costs = population.costs;
    const std::int64_t leader = population.state->leader;
    const bool overtaken = member < leader && costs[member] == costs[leader];
    const std::int64_t rank = rank_among(costs, size(), member) + (overtaken ? 1 : 0);
    ranked[member == leader ? 0 : rank] = member;
  }
};

/// Sets the best trial against the worst member, the second best against the second worst and so
/// on, so that the best of both survive.
struct PickSurvivors {
  Population population;
  const std::int64_t* ranked;

  COVEY_HD std::int64_t size() const { return population.trials.shape.sets; }
  COVEY_HD std::int64_t cost() const { return size(); }
  COVEY_HD void operator()(std::int64_t trial) const {
    const std::int64_t place =
        population.members.shape.sets - 1 - rank_among(population.trial_costs, size(), trial);
    population.rivals[trial] = place >= 0 ? ranked[place] : no_rival;
  }
};

/// Gives each member a slot as large as its affinity. With a `similarity` of 0 or more, that is
/// divided by the number of members whose cost is within this share of its own.
struct RateMembers {
  Population population;
  double similarity;
  Wheel wheel;

  COVEY_HD std::int64_t size() const { return wheel.slots; }
  COVEY_HD std::int64_t cost() const { return similarity < 0 ? 1 : size(); }
  COVEY_HD void operator()(std::int64_t member) const {
    const double* costs = population.costs;
    std::int64_t alike = similarity < 0 ? 1 : 0;
    for (std::int64_t i = 0; i < size() && similarity >= 0; ++i) {
      alike += fabs(costs[i] - costs[member]) <= similarity * costs[member] ? 1 : 0;
    }
    wheel.totals[member] = affinity(population, member) / static_cast<double>(alike);
  }
};

/// Turns the slots' weights into their running totals.
struct AddUpWheel {
  Wheel wheel;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    for (std::int64_t i = 1; i < wheel.slots; ++i) wheel.totals[i] += wheel.totals[i - 1];
  }
};

}  // namespace steps
}  // namespace covey
