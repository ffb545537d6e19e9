#pragma once

#include "kernels/steps/selection_steps.hpp"

namespace covey::steps {

/// Clonal selection. A trial copies a parent from the wheel, and moves one centre by a normal step
/// of `mutation_scale` exp(-affinity) of each range. The last `newcomers` are random rows instead.
struct CloneAntibody {
  Population antibodies;
  Wheel parents;
  double mutation_scale;
  std::int64_t newcomers;
  Rows rows;

  COVEY_HD std::int64_t size() const { return antibodies.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return rows.d + 16; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = antibodies.trials.shape;
    if (antibodies.idle[i / k] != 0) return;
    Uniforms of_clone = antibodies.uniforms(i / k, k);
    const std::int64_t parent = parents.spin(of_clone.next());
    double* center = antibodies.trials.at(0, i);
    copy_values(antibodies.members.at(parent, i % k), d, center);
    Uniforms random = antibodies.uniforms(i / k, i % k);
    if (i / k >= sets - newcomers) {
      move_to_random_row(rows, random, center);
    } else if (of_clone.below(k) == i % k) {
      antibodies.jolt(center, mutation_scale * exp(-affinity(antibodies, parent)), random);
    }
  }
};

}  // namespace covey::steps
