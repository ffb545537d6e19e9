// What all population searches share. A round makes a batch of trials, scores it in one pass, and
// lets each trial take the place of one member if it is better. A generation is one or more rounds.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/center_form.hpp"

namespace covey {

/// All-zero bytes are the start.
struct SearchState {
  std::int64_t round;
  /// Those that are closed. The first population counts as one.
  std::int64_t generations;
  std::int64_t evaluations;
  /// The best member, which is the best ever seen.
  std::int64_t leader;
  std::int64_t generation_of_last_gain;
  /// A limit has been reached, and all that is still queued does nothing.
  bool ended;
  /// Whether the present generation has scored anything.
  bool scored;
  /// The members' standard deviation of cost over their mean cost, at first and now.
  double first_spread;
  double spread;
  /// From 0 in the first generation to 1 at whichever limit comes first.
  double progress;
  /// Written by the host where time is the only limit.
  double share_of_time;
  /// history[g mod max_burst] is where generation g ended.
  struct Entry {
    double cost;
    std::int64_t evaluations;
  } history[max_burst];
};

struct SearchLimits {
  /// After the first population.
  std::int64_t generations;
  std::int64_t evaluations;
  /// 0 for none.
  std::int64_t patience;
};

/// The range of each feature, to which trials are clipped.
struct Box {
  const double* low;
  const double* high;

  COVEY_HD double clip(double value, std::int64_t f) const {
    return clamped(value, low[f], high[f]);
  }
  COVEY_HD double range(std::int64_t f) const { return high[f] - low[f]; }
  /// `value` plus this share of the feature's range, clipped.
  COVEY_HD double shift(double value, double share, std::int64_t f) const {
    return clip(value + share * range(f), f);
  }
  /// `step`, cut to this share of the feature's range either way.
  COVEY_HD double limit(double step, double share, std::int64_t f) const {
    const double longest = share * range(f);
    return clamped(step, -longest, longest);
  }
};

/// Uniform in [-1, 1).
COVEY_HD double either_way(Uniforms& random) {
  return 2 * random.next() - 1;
}

/// A standard normal number, by Marsaglia's polar method.
COVEY_HD double normal(Uniforms& random) {
  for (;;) {
    const double x = either_way(random);
    const double y = either_way(random);
    const double radius = x * x + y * y;
    if (radius > 0 && radius < 1) return x * sqrt(-2 * log(radius) / radius);
  }
}

COVEY_HD void copy_values(const double* from, std::int64_t count, double* to) {
  for (std::int64_t i = 0; i < count; ++i) to[i] = from[i];
}

inline constexpr std::int64_t no_rival = -1;

struct Population {
  Centers members;
  double* costs;
  Centers trials;
  double* trial_costs;
  /// For each trial: whether it sits this round out, and the member that it would replace, if
  /// any. No two that win may have the same one, and only a better one may replace the leader.
  std::uint8_t* idle;
  std::int64_t* rivals;
  SearchState* state;
  SearchLimits limits;
  /// The passes that scoring one trial takes.
  std::int64_t evaluations_each;
  Box box;
  CenterForm form;
  Random random;

  /// This round's random numbers for one centre of one trial.
  COVEY_HD Uniforms uniforms(std::int64_t trial, std::int64_t center) const {
    return {random, trial, state->round, center};
  }

  COVEY_HD bool wins(std::int64_t trial, bool regardless) const {
    if (idle[trial] != 0 || rivals[trial] == no_rival) return false;
    return regardless || trial_costs[trial] < costs[rivals[trial]];
  }

  /// Moves a centre by a normal step whose deviation is this share of each feature's range.
  COVEY_HD void jolt(double* center, double share, Uniforms& draws) const {
    for (std::int64_t f = 0; f < members.shape.d; ++f) {
      center[f] = box.shift(center[f], share * normal(draws), f);
    }
    form.impose(center, members.shape.d);
  }
};

/// A value that runs linearly from `first` to `last`.
struct Ramp {
  double first;
  double last;

  COVEY_HD double at(double share) const { return first + (last - first) * share; }
};

namespace steps {

/// Wakes every trial, unless the budget cannot pay for this many rounds of them.
struct OpenRound {
  Population population;
  std::int64_t rounds;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    SearchState& state = *population.state;
    const std::int64_t trials = population.trials.shape.sets;
    const std::int64_t left = population.limits.evaluations - state.evaluations;
    if (rounds * trials * population.evaluations_each > left) state.ended = true;
    const auto ratio = [](std::int64_t done, std::int64_t all) {
      return all > 0 ? static_cast<double>(done) / static_cast<double>(all) : 0;
    };
    const double counted = fmax(ratio(state.generations - 1, population.limits.generations - 1),
                                ratio(state.evaluations, population.limits.evaluations));
    state.progress = clamped(counted, state.share_of_time, 1);
    for (std::int64_t trial = 0; trial < trials; ++trial) {
      population.idle[trial] = state.ended ? 1 : 0;
    }
  }
};

/// Copies each trial that is better than its rival, or else every one, into that member's place.
struct AdoptTrials {
  Population population;
  bool regardless;

  COVEY_HD std::int64_t size() const { return population.trials.shape.sets * parts(); }
  COVEY_HD std::int64_t cost() const { return part_values / 8; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t trial = i / parts();
    if (!population.wins(trial, regardless)) return;
    const double* from = population.trials.at(trial, 0);
    double* to = population.members.at(population.rivals[trial], 0);
    const std::int64_t first = i % parts() * part_values;
    for (std::int64_t j = first; j < first + part_values && j < values(); ++j) to[j] = from[j];
  }

 private:
  static constexpr std::int64_t part_values = 32;
  COVEY_HD std::int64_t values() const {
    return population.trials.shape.k * population.trials.shape.d;
  }
  COVEY_HD std::int64_t parts() const { return ceil_div(values(), part_values); }
};

/// Books the costs of what AdoptTrials copied. Those trials are idle until the next OpenRound.
struct CloseRound {
  Population population;
  bool regardless;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    SearchState& state = *population.state;
    ++state.round;
    for (std::int64_t trial = 0; trial < population.trials.shape.sets; ++trial) {
      if (population.idle[trial] != 0) continue;
      state.evaluations += population.evaluations_each;
      state.scored = true;
      if (!population.wins(trial, regardless)) continue;
      const double cost = population.trial_costs[trial];
      if (cost < population.costs[state.leader]) {
        state.leader = population.rivals[trial];
        state.generation_of_last_gain = state.generations;
      }
      population.costs[population.rivals[trial]] = cost;
      population.idle[trial] = 1;
    }
  }
};

struct CloseGeneration {
  Population population;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    SearchState& state = *population.state;
    if (!state.scored) return;
    state.scored = false;
    const std::int64_t generation = state.generations++;
    const double best = population.costs[state.leader];
    state.history[generation % max_burst] = {best, state.evaluations};
    state.spread = spread();
    if (generation == 0) state.first_spread = state.spread;
    const SearchLimits& limits = population.limits;
    const bool stalled =
        limits.patience > 0 && generation - state.generation_of_last_gain >= limits.patience;
    if (stalled || best == 0 || generation >= limits.generations) state.ended = true;
  }

  COVEY_HD double spread() const {
    const std::int64_t count = population.members.shape.sets;
    double mean = 0;
    for (std::int64_t i = 0; i < count; ++i) mean += population.costs[i];
    mean /= static_cast<double>(count);
    if (mean < 0x1p-1000) return 0;
    double squares = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      const double deviation = (population.costs[i] - mean) * (1 / mean);
      squares += deviation * deviation;
    }
    return sqrt(squares / static_cast<double>(count));
  }
};

/// Gives each member a first step, uniform within this share of each feature's range either way.
struct ScatterSteps {
  Population population;
  Centers steps;
  double share;

  COVEY_HD std::int64_t size() const { return steps.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * steps.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    // Round 0 scores the first population, and draws nothing.
    Uniforms random{population.random, i / steps.shape.k, 0, i % steps.shape.k};
    for (std::int64_t f = 0; f < steps.shape.d; ++f) {
      steps.at(0, i)[f] = either_way(random) * (share * population.box.range(f));
    }
  }
};

}  // namespace steps
}  // namespace covey
