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

struct TransportOutcome {
  /// Whether the labels are now the cheapest of legal sizes. If not, only the prices have come
  /// nearer, and the rows must be labelled again.
  bool solved = false;
  /// How far the prices moved apart: at most `reach`, beyond which unlisted alternatives could
  /// count.
  double rise = 0;
};

/// Pushes rows along shortest paths between the clusters until their sizes are legal. A cluster
/// with a positive price must be full, and one with a negative price at its least.
TransportOutcome transport(PricedLabels rows, SizeBounds bounds, std::vector<double>& prices);

}  // namespace covey
