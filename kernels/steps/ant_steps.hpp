#pragma once

#include "kernels/steps/selection_steps.hpp"

namespace covey::steps {

/// Ant colony optimisation in continuous space (Socha and Dorigo, 2008). An ant draws a guide by
/// rank, and then each coordinate from a normal around the guide's. Its deviation is `evaporation`
/// times the guide's mean absolute difference from the other members.
struct FollowGuide {
  Population archive;
  const std::int64_t* ranked;
  Wheel ranks;
  double evaporation;

  COVEY_HD std::int64_t size() const { return archive.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return (ranks.slots + 16) * archive.trials.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [members, k, d] = archive.members.shape;
    if (archive.idle[i / k] != 0) return;
    const std::int64_t rank = ranks.spin(archive.uniforms(i / k, k).next());
    const double* guide = archive.members.at(ranked[rank], i % k);
    double* ant = archive.trials.at(0, i);
    Uniforms random = archive.uniforms(i / k, i % k);
    for (std::int64_t f = 0; f < d; ++f) {
      double apart = 0;
      for (std::int64_t other = 0; other < members; ++other) {
        apart += fabs(archive.members.at(other, i % k)[f] - guide[f]);
      }
      const double deviation = evaporation * apart / static_cast<double>(members - 1);
      ant[f] = archive.box.clip(guide[f] + deviation * normal(random), f);
    }
    archive.form.impose(ant, d);
  }
};

}  // namespace covey::steps
