// The artificial fish swarm (Li, Shao and Qian, 2002). A fish's trial holds its target, until it
// swims towards it.
#pragma once

#include "kernels/steps/walker_steps.hpp"

namespace covey {

struct School {
  Walkers fish;
  /// How far a fish sees, as a root mean square share of the features' ranges.
  Ramp visual;
  /// For each fish: the best other that it may follow, or `no_rival`, and whether it has a target.
  std::int64_t* guides;
  std::uint8_t* decided;

  COVEY_HD double sight() const { return visual.at(fish.bests.state->progress); }
};

namespace steps {

/// A fish that sees some others, but fewer than `crowding` of the school, tries their mean.
struct LookAround {
  School school;
  double crowding;

  COVEY_HD std::int64_t size() const { return school.fish.places.shape.sets; }
  COVEY_HD std::int64_t cost() const { return school.fish.places.shape.values(); }
  COVEY_HD void operator()(std::int64_t fish) const {
    const Population& bests = school.fish.bests;
    const auto [sets, k, d] = school.fish.places.shape;
    if (bests.state->ended) return;
    double* mean = bests.trials.at(fish, 0);
    for (std::int64_t j = 0; j < k * d; ++j) mean[j] = 0;
    double seen = 0;
    std::int64_t best = no_rival;
    for (std::int64_t other = 0; other < sets; ++other) {
      if (other == fish || !sees(fish, other)) continue;
      ++seen;
      if (best == no_rival || school.fish.costs[other] < school.fish.costs[best]) best = other;
      for (std::int64_t j = 0; j < k * d; ++j) mean[j] += school.fish.places.at(other, 0)[j];
    }
    if (seen >= crowding * static_cast<double>(sets)) best = no_rival;
    school.guides[fish] = best;
    school.decided[fish] = 0;
    bests.idle[fish] = best == no_rival ? 1 : 0;
    if (best == no_rival) return;
    for (std::int64_t j = 0; j < k * d; ++j) mean[j] /= seen;
    for (std::int64_t c = 0; c < k; ++c) bests.form.impose(mean + c * d, d);
  }

 private:
  COVEY_HD bool sees(std::int64_t fish, std::int64_t other) const {
    const Centers& places = school.fish.places;
    const auto [sets, k, d] = places.shape;
    const double limit = school.sight() * school.sight() * static_cast<double>(k * d);
    double squares = 0;
    for (std::int64_t c = 0; c < k && squares <= limit; ++c) {
      for (std::int64_t f = 0; f < d; ++f) {
        const double range = school.fish.bests.box.range(f);
        const double gap = range > 0 ? (places.at(fish, c)[f] - places.at(other, c)[f]) / range : 0;
        squares += gap * gap;
      }
    }
    return squares <= limit;
  }
};

/// A fish takes its scored trial as its target, or its guide if that is better still, provided that
/// the target is better than its own place.
struct ChooseTarget {
  School school;
  bool with_guide;

  COVEY_HD std::int64_t size() const { return school.fish.places.shape.sets; }
  COVEY_HD void operator()(std::int64_t fish) const {
    const Population& bests = school.fish.bests;
    if (bests.state->ended || school.decided[fish] != 0) return;
    const std::int64_t guide = school.guides[fish];
    if (with_guide && guide == no_rival) return;
    double cost = bests.trial_costs[fish];
    if (with_guide && school.fish.costs[guide] < cost) {
      const Shape& shape = bests.trials.shape;
      cost = school.fish.costs[guide];
      copy_values(school.fish.places.at(guide, 0), shape.k * shape.d, bests.trials.at(fish, 0));
    }
    school.decided[fish] = cost < school.fish.costs[fish] ? 1 : 0;
  }
};

/// A fish with no target tries a random point in sight.
struct Forage {
  School school;

  COVEY_HD std::int64_t size() const { return school.fish.places.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * school.fish.places.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const Population& bests = school.fish.bests;
    const auto [sets, k, d] = school.fish.places.shape;
    const bool idle = bests.state->ended || school.decided[i / k] != 0;
    if (i % k == 0) bests.idle[i / k] = idle ? 1 : 0;
    if (idle) return;
    const double* place = school.fish.places.at(0, i);
    double* point = bests.trials.at(0, i);
    Uniforms random = bests.uniforms(i / k, i % k);
    for (std::int64_t f = 0; f < d; ++f) {
      point[f] = bests.box.shift(place[f], either_way(random) * school.sight(), f);
    }
    bests.form.impose(point, d);
  }
};

/// Each fish goes r `step` of the way to its target, or to the last point that it tried.
struct Swim {
  Walkers fish;
  double step;

  COVEY_HD std::int64_t size() const { return fish.places.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return fish.places.shape.d + 8; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = fish.places.shape;
    if (fish.bests.idle[i / k] != 0) return;
    const double share = step * fish.bests.uniforms(i / k, k).next();
    const double* place = fish.places.at(0, i);
    double* target = fish.bests.trials.at(0, i);
    for (std::int64_t f = 0; f < d; ++f) target[f] = place[f] + share * (target[f] - place[f]);
    fish.bests.form.impose(target, d);
  }
};

}  // namespace steps
}  // namespace covey
