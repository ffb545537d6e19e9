#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey {

/// The members that one trial is made of, all different, and the coordinate that always crosses.
struct Donors {
  std::int64_t base;
  std::int64_t plus;
  std::int64_t minus;
  std::int64_t crossing;
};

COVEY_HD Donors choose_donors(const Population& population, std::int64_t target) {
  const auto [sets, k, d] = population.members.shape;
  Uniforms random = population.uniforms(target, k);
  // Distances past the target, each drawn from those that are left.
  const std::int64_t a = random.below(sets - 1);
  std::int64_t b = random.below(sets - 2);
  std::int64_t c = random.below(sets - 3);
  if (c >= b) ++c;
  if (b >= a) ++b;
  if (c >= a) ++c;
  const auto member = [&](std::int64_t distance) {
    const std::int64_t index = target + 1 + distance;
    return index < population.members.shape.sets ? index : index - population.members.shape.sets;
  };
  return {member(a), member(b), member(c), random.below(k * d)};
}

namespace steps {

/// Differential evolution (Storn and Price, 1997): with probability CR, a coordinate of the trial
/// is base + F (plus - minus), and otherwise the member's own. F and CR run from their first value
/// to their last as the spread of the members' costs falls from its first value to 0.
struct MakeTrial {
  Population population;
  bool from_leader;
  Ramp scale_factor;
  Ramp crossover_rate;

  COVEY_HD std::int64_t size() const { return population.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * population.trials.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = population.trials.shape;
    const SearchState& state = *population.state;
    if (state.ended) return;
    const double sameness =
        state.first_spread > 0 ? 1 - clamped(state.spread / state.first_spread, 0, 1) : 1;
    const double scale = scale_factor.at(sameness);
    const double rate = crossover_rate.at(sameness);

    const std::int64_t center = i % k;
    const Donors donors = choose_donors(population, i / k);
    const Centers& members = population.members;
    const double* base = members.at(from_leader ? state.leader : donors.base, center);
    const double* plus = members.at(donors.plus, center);
    const double* minus = members.at(donors.minus, center);
    double* trial = population.trials.at(0, i);
    Uniforms random = population.uniforms(i / k, center);
    for (std::int64_t f = 0; f < d; ++f) {
      const bool crosses = random.next() < rate || center * d + f == donors.crossing;
      const double mutant = population.box.clip(base[f] + scale * (plus[f] - minus[f]), f);
      trial[f] = crosses ? mutant : members.at(0, i)[f];
    }
    population.form.impose(trial, d);
  }
};

}  // namespace steps
}  // namespace covey
