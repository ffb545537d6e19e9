// The artificial bee colony (Karaboga and Ozturk, 2011). The members are the food sources.
#pragma once

#include "kernels/steps/selection_steps.hpp"

namespace covey {

struct Colony {
  Population sources;
  /// For each trial, the source that it was made from.
  std::int64_t* visited;
  /// For each source, the visits since it last improved.
  std::int64_t* failures;
};

namespace steps {

/// One coordinate of a source X moves by (2 r - 1) (X - Y), Y being another source. Each bee visits
/// its own source or, if the wheel has slots, one that it draws.
struct VisitSource {
  Colony colony;
  Wheel wheel;

  COVEY_HD std::int64_t size() const { return colony.sources.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return colony.sources.trials.shape.d + 16; }
  COVEY_HD void operator()(std::int64_t i) const {
    const Population& sources = colony.sources;
    const auto [sets, k, d] = sources.members.shape;
    const std::int64_t bee = i / k;
    if (sources.idle[bee] != 0) return;
    Uniforms random = sources.uniforms(bee, k);
    const std::int64_t source = wheel.slots > 0 ? wheel.spin(random.next()) : bee;
    double* center = sources.trials.at(0, i);
    copy_values(sources.members.at(source, i % k), d, center);
    if (random.below(k) != i % k) return;
    colony.visited[bee] = source;
    const std::int64_t f = random.below(d);
    const double* other = sources.members.at((source + 1 + random.below(sets - 1)) % sets, i % k);
    center[f] = sources.box.clip(center[f] + either_way(random) * (center[f] - other[f]), f);
    sources.form.impose(center, d);
  }
};

/// Takes each source's visits in turn and counts the failures. Only its best visit may replace it.
struct BookVisits {
  Colony colony;

  COVEY_HD std::int64_t size() const { return colony.sources.members.shape.sets; }
  COVEY_HD std::int64_t cost() const { return size(); }
  COVEY_HD void operator()(std::int64_t source) const {
    const Population& sources = colony.sources;
    double least = sources.costs[source];
    std::int64_t best = -1;
    for (std::int64_t bee = 0; bee < size(); ++bee) {
      if (sources.idle[bee] != 0 || colony.visited[bee] != source) continue;
      sources.rivals[bee] = no_rival;
      ++colony.failures[source];
      if (sources.trial_costs[bee] >= least) continue;
      least = sources.trial_costs[bee];
      best = bee;
      colony.failures[source] = 0;
    }
    if (best >= 0) sources.rivals[best] = source;
  }
};

/// The first trial redraws the source with most failures, if they are above the limit, and
/// otherwise is idle. The leader is never given up.
struct SendScout {
  Colony colony;
  std::int64_t limit;
  Rows rows;

  COVEY_HD static std::int64_t size() { return 1; }
  COVEY_HD void operator()(std::int64_t /*only*/) const {
    const Population& sources = colony.sources;
    const auto [sets, k, d] = sources.members.shape;
    std::int64_t spent = no_rival;
    std::int64_t most = limit;
    for (std::int64_t source = 0; source < sets; ++source) {
      if (source == sources.state->leader || colony.failures[source] <= most) continue;
      most = colony.failures[source];
      spent = source;
    }
    if (spent == no_rival) sources.idle[0] = 1;
    if (sources.idle[0] != 0) return;
    sources.rivals[0] = spent;
    colony.failures[spent] = 0;
    Uniforms random = sources.uniforms(0, 0);
    for (std::int64_t c = 0; c < k; ++c) move_to_random_row(rows, random, sources.trials.at(0, c));
  }
};

}  // namespace steps
}  // namespace covey
