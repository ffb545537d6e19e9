#pragma once

#include <span>
#include <vector>

#include "host/engine/engine.hpp"
#include "kernels/steps/lloyd_steps.hpp"

namespace covey {

/// Gives each empty cluster, in order, the farthest row whose own cluster keeps another:
/// never a row on its centre or of no weight, and never two equal rows. Clusters that are left over
/// get none.
std::vector<steps::Refill> choose_refills(Engine& engine, std::int64_t k,
                                          std::span<const std::int32_t> labels,
                                          std::span<const double> distances);

}  // namespace covey
