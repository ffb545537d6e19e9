#pragma once

#include <vector>

#include "covey/kmeans.hpp"
#include "host/engine/engine.hpp"

namespace covey {

struct LloydOptions {
  std::int64_t max_iter = 0;
  /// The total squared shift of the centres at which a set has converged.
  double max_shift = 0;
  EmptyAction empty_action = EmptyAction::relocate;
};

/// One assignment of one set.
struct LloydPass {
  /// How far the sum of weight x squared distance fell since the pass before.
  double fall = 0;
  double seconds = 0;
};

struct LloydOutcome {
  std::int64_t iterations = 0;
  bool converged = false;
  std::int64_t empty_clusters = 0;
  std::vector<LloydPass> passes;
};

/// Runs Lloyd's iterations on every set at once. However they end, `labels` [sets, n] are then
/// those of the centres. The engine must be reserved for this shape, with sums.
std::vector<LloydOutcome> run_lloyd(Engine& engine, const Centers& centers,
                                    const Buffer<std::int32_t>& labels,
                                    const LloydOptions& options);

}  // namespace covey
