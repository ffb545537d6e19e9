#pragma once

#include <optional>

#include "kernels/primitives.hpp"

namespace covey {

/// The fewest limbs that hold every weight x value exactly. The top limb ends at the largest such
/// product, so that most values reach into one limb only (two for float64).
ClusterSums sum_layout(DType dtype, std::int64_t d, const Magnitudes& values,
                       const std::optional<Magnitudes>& weights);

}  // namespace covey
