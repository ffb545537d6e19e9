// Searches whose individuals may get worse. Each member is then the best place that its walker has
// been to or has tried.
#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey {

struct Walkers {
  Population bests;
  Centers places;
  double* costs;
};

/// The temperature is `first` in generation 1, and is multiplied by `rate` in each one after it.
struct Cooling {
  double first;
  double rate;

  COVEY_HD double share_left(const SearchState& state) const {
    return pow(rate, static_cast<double>(state.generations - 1));
  }
};

namespace steps {

/// Moves each walker to its scored trial, or if that is worse, does so with probability
/// exp(-rise / temperature) (Kirkpatrick, Gelatt and Vecchi, 1983).
struct TakeTrials {
  Walkers walkers;
  Cooling cooling;

  COVEY_HD std::int64_t size() const { return walkers.places.shape.sets; }
  COVEY_HD std::int64_t cost() const { return walkers.places.shape.k * walkers.places.shape.d; }
  COVEY_HD void operator()(std::int64_t walker) const {
    const Population& bests = walkers.bests;
    if (bests.state->ended) return;
    const double rise = bests.trial_costs[walker] - walkers.costs[walker];
    const double temperature = cooling.first * cooling.share_left(*bests.state);
    const double chance = bests.uniforms(walker, walkers.places.shape.k + 1).next();
    if (rise > 0 && chance >= exp(-rise / temperature)) return;
    walkers.costs[walker] = bests.trial_costs[walker];
    copy_values(bests.trials.at(walker, 0), cost(), walkers.places.at(walker, 0));
  }
};

/// Simulated annealing's trial. One centre jumps to a random row, one time in five, or else moves
/// by a normal step of a tenth of each range times the root of the share of heat that is left.
struct Perturb {
  Walkers chains;
  Cooling cooling;
  Rows rows;

  COVEY_HD std::int64_t size() const { return chains.places.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return rows.d + 8; }
  COVEY_HD void operator()(std::int64_t i) const {
    const Population& bests = chains.bests;
    const auto [sets, k, d] = chains.places.shape;
    if (bests.idle[i / k] != 0) return;
    double* center = bests.trials.at(0, i);
    copy_values(chains.places.at(0, i), d, center);
    Uniforms random = bests.uniforms(i / k, k);
    if (random.below(k) != i % k) return;
    if (random.next() < 0.2) {
      move_to_random_row(rows, random, center);
    } else {
      bests.jolt(center, 0.1 * sqrt(cooling.share_left(*bests.state)), random);
    }
  }
};

}  // namespace steps
}  // namespace covey
