#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey::steps {

/// Particle swarm optimisation with inertia (Shi and Eberhart, 1998). The trials are the particles'
/// positions X, and the members their best ones P:
///   V = w V + c1 r (P - X) + c2 r (leader - X);  X += V
struct MoveParticle {
  Population swarm;
  Centers velocities;
  Ramp inertia;
  double c1;
  double c2;
  double v_max;

  COVEY_HD std::int64_t size() const { return velocities.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * velocities.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = velocities.shape;
    if (swarm.state->ended) return;
    double* position = swarm.trials.at(0, i);
    double* velocity = velocities.at(0, i);
    const double* own_best = swarm.members.at(0, i);
    const double* leader = swarm.members.at(swarm.state->leader, i % k);
    const double w = inertia.at(swarm.state->progress);
    Uniforms random = swarm.uniforms(i / k, i % k);
    for (std::int64_t f = 0; f < d; ++f) {
      const double to_own = c1 * random.next() * (own_best[f] - position[f]);
      const double to_leader = c2 * random.next() * (leader[f] - position[f]);
      const double speed = swarm.box.limit(w * velocity[f] + to_own + to_leader, v_max, f);
      const double reached = position[f] + speed;
      position[f] = swarm.box.clip(reached, f);
      velocity[f] = position[f] == reached ? speed : 0;
    }
    swarm.form.impose(position, d);
  }
};

/// The complex method (Box, 1965). Of the best `count` members, Z is the worst and M the mean of
/// the others. The only trial is M + `factor` (M - Z).
struct ReflectWorst {
  Population swarm;
  const std::int64_t* ranked;
  std::int64_t count;
  double factor;

  COVEY_HD std::int64_t size() const { return swarm.members.shape.k; }
  COVEY_HD std::int64_t cost() const { return count * swarm.members.shape.d; }
  COVEY_HD void operator()(std::int64_t center) const {
    if (swarm.idle[0] != 0) return;
    const double* worst = swarm.members.at(ranked[count - 1], center);
    double* trial = swarm.trials.at(0, center);
    for (std::int64_t f = 0; f < swarm.members.shape.d; ++f) {
      double mean = 0;
      for (std::int64_t i = 0; i < count - 1; ++i) mean += swarm.members.at(ranked[i], center)[f];
      mean /= static_cast<double>(count - 1);
      trial[f] = swarm.box.clip(mean + factor * (mean - worst[f]), f);
    }
    swarm.form.impose(trial, swarm.members.shape.d);
  }
};

}  // namespace covey::steps
