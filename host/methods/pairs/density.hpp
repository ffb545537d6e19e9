#pragma once

#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

struct DensityOptions {
  /// 0 takes half the root mean squared distance of a k-means fit.
  double bandwidth = 0;
  /// With more rows than this, each row meets only a seeded sample of this size, and itself.
  std::int64_t sample = 4096;
  std::uint64_t seed = 0;
};

/// Each row's sum of weight x exp(-squared distance / (2 bandwidth^2)). Empty if an interruption or
/// half the time limit came first. It may reserve the engine.
std::vector<double> densities(Engine& engine, std::int64_t k, const DensityOptions& options);

}  // namespace covey
