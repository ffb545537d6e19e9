#pragma once

#include <optional>
#include <vector>

#include "covey/fuzzy.hpp"
#include "covey/result.hpp"
#include "host/methods/scorer.hpp"

namespace covey {

struct DescentOptions {
  std::int64_t max_iter = 0;
  /// The relative change of the cost, and the change of a prior, below which a set has converged.
  double tol = 0;
  /// Whether each cluster has a prior, and how it is learnt.
  std::optional<PriorUpdate> priors;
  /// The seed by which centres with no rows move. Without one, they stay.
  std::optional<std::uint64_t> relocation;
  std::string_view stage;
  double time_share = 1;
};

struct DescentOutcome {
  bool converged = false;
  /// One entry a pass, in the engine's terms. It is empty if there was no time for any.
  std::vector<HistoryEntry> history;
  std::vector<double> priors;
};

struct DescentState;

/// Queues `step`, a pass that CloseDescentPass books in `states`, until every set has ended.
std::vector<DescentOutcome> repeat_pass(Engine& engine, const std::function<void()>& step,
                                        const Buffer<DescentState>& states,
                                        const DescentOptions& options);

/// Takes the scorer's local steps on every set at once.
std::vector<DescentOutcome> descend(Engine& engine, const Scorer& scorer, const Centers& centers,
                                    const DescentOptions& options);

/// The set of least final cost, the first on a tie.
std::int64_t best_of(std::span<const DescentOutcome> outcomes);
std::int64_t passes_of(std::span<const DescentOutcome> outcomes);

}  // namespace covey
