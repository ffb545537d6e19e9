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

/// The parts of an iteration that depend on the metric, for one batch of centres and labels.
class LloydPasses {
 public:
  virtual ~LloydPasses() = default;

  virtual ClusterSums sum_layout() const = 0;
  /// Queues an assignment, CloseAssignment, the move of the centres and CloseIteration.
  virtual void iterate(const Lloyd& lloyd) = 0;
  /// Each row's cost at its centre. `one` is that set, as a batch of its own.
  virtual Array<double> costs(const Lloyd& one, std::int64_t set) = 0;
  /// Moves these rows to their new clusters, and then ends the iteration.
  virtual void refill(const Lloyd& one, std::int64_t set,
                      const std::vector<steps::Refill>& refills) = 0;
};

/// Runs Lloyd's iterations on every set at once. However they end, `labels` [sets, n] are then
/// those of the centres. The engine must be reserved for this shape, with sums.
std::vector<LloydOutcome> run_lloyd(Engine& engine, const Centers& centers,
                                    const Buffer<std::int32_t>& labels,
                                    const LloydOptions& options);

/// The same under any metric.
std::vector<LloydOutcome> run_lloyd(Engine& engine, const Centers& centers,
                                    const Buffer<std::int32_t>& labels, const LloydOptions& options,
                                    LloydPasses& passes);

/// Works back from the final objective, which is exact: adding up the falls cancels nothing.
std::vector<HistoryEntry> history_of(const LloydOutcome& outcome, double objective,
                                     const PreparedRows& data);

}  // namespace covey
