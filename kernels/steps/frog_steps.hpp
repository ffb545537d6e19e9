// Shuffled frog leaping (Eusuff and Lansey, 2003). The members are the frogs, and each memeplex has
// one trial, so that all leap at once. Frogs never change places: a shuffle only ranks them.
#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey {

struct Pond {
  Population frogs;
  /// The frogs, best first. Memeplex g of M has those at g, g + M, g + 2 M and so on.
  std::int64_t* ranked;
  /// Each memeplex's best frog. Its worst is the rival of its trial.
  std::int64_t* guides;
};

/// What the worst frog tries, in this order, until one helps.
enum class LeapKind : std::uint8_t { to_guide, to_leader, anywhere };

namespace steps {

/// Finds each memeplex's best and worst frog. The leader is never the worst, so it is never lost.
struct PickFrogs {
  Pond pond;

  COVEY_HD std::int64_t size() const { return pond.frogs.trials.shape.sets; }
  COVEY_HD void operator()(std::int64_t memeplex) const {
    const Population& frogs = pond.frogs;
    std::int64_t best = pond.ranked[memeplex];
    std::int64_t worst = -1;
    for (std::int64_t rank = memeplex; rank < frogs.members.shape.sets; rank += size()) {
      const std::int64_t frog = pond.ranked[rank];
      if (frogs.costs[frog] < frogs.costs[best]) best = frog;
      if (frog == frogs.state->leader) continue;
      if (worst < 0 || frogs.costs[frog] >= frogs.costs[worst]) worst = frog;
    }
    pond.guides[memeplex] = best;
    frogs.rivals[memeplex] = worst;
  }
};

/// The worst frog Z tries Z + S, with S = r (target - Z). With a memory, a leap to the guide adds
/// w times the last step that this frog tried.
struct Leap {
  Pond pond;
  LeapKind kind;
  double step_max;
  /// [frogs, k, d], or with no values.
  Centers memory;
  Ramp inertia;
  Rows rows;

  COVEY_HD std::int64_t size() const { return pond.frogs.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * rows.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const Population& frogs = pond.frogs;
    const auto [sets, k, d] = frogs.trials.shape;
    const std::int64_t memeplex = i / k;
    const std::int64_t center = i % k;
    if (frogs.idle[memeplex] != 0) return;
    const double* from = frogs.members.at(frogs.rivals[memeplex], center);
    double* trial = frogs.trials.at(0, i);
    Uniforms random = frogs.uniforms(memeplex, center);
    if (kind == LeapKind::anywhere) {
      copy_values(from, d, trial);
      move_to_random_row(rows, random, trial);
      return;
    }
    const bool to_guide = kind == LeapKind::to_guide;
    const double* target =
        frogs.members.at(to_guide ? pond.guides[memeplex] : frogs.state->leader, center);
    double* last = memory.values != nullptr ? memory.at(frogs.rivals[memeplex], center) : nullptr;
    const double w = to_guide && last != nullptr ? inertia.at(frogs.state->progress) : 0;
    for (std::int64_t f = 0; f < d; ++f) {
      const double carried = last != nullptr ? w * last[f] : 0;
      const double step =
          frogs.box.limit(carried + random.next() * (target[f] - from[f]), step_max, f);
      if (last != nullptr) last[f] = step;
      trial[f] = frogs.box.clip(from[f] + step, f);
    }
    frogs.form.impose(trial, d);
  }
};

}  // namespace steps
}  // namespace covey
