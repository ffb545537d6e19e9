#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey::steps {

/// Harmony search (Geem, Kim and Loganathan, 2001). Each coordinate is that of a random member,
/// perhaps shifted a little, or else is uniform in its range.
struct Improvise {
  Population memory;
  double memory_rate;
  double pitch_rate;
  double pitch_width;

  COVEY_HD std::int64_t size() const { return memory.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 8 * memory.trials.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [members, k, d] = memory.members.shape;
    if (memory.idle[i / k] != 0) return;
    double* center = memory.trials.at(0, i);
    Uniforms random = memory.uniforms(i / k, i % k);
    for (std::int64_t f = 0; f < d; ++f) {
      if (random.next() >= memory_rate) {
        center[f] = memory.box.shift(memory.box.low[f], random.next(), f);
        continue;
      }
      center[f] = memory.members.at(random.below(members), i % k)[f];
      if (random.next() < pitch_rate) {
        center[f] = memory.box.shift(center[f], either_way(random) * pitch_width, f);
      }
    }
    memory.form.impose(center, d);
  }
};

}  // namespace covey::steps
