#pragma once

#include <span>
#include <vector>

#include "kernels/steps/price_steps.hpp"

namespace covey {

struct SizeBounds {
  std::int64_t least = 0;
  std::int64_t most = 0;
};

/// Labels that are each row's cheapest at some prices, and all alternatives within `reach`.
struct PricedLabels {
  std::span<std::int32_t> labels;
  /// The rows that count towards the bounds.
  std::vector<std::int64_t> sizes;
  std::span<Alternative> alternatives;
  double reach = 0;
};

/// Pushes rows along shortest paths between the clusters until their sizes are legal. A cluster
/// with a positive price must be full, and one with a negative price at its least.
/// Returns false if that would move the prices by more than `reach`, past which unlisted
/// alternatives could count. They have then come that much nearer, and the rows need new labels.
bool transport(PricedLabels rows, SizeBounds bounds, std::vector<double>& prices);

}  // namespace covey
