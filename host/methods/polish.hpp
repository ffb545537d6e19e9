// What becomes of a search's best individual.
#pragma once

#include "host/methods/scorer.hpp"

namespace covey {

struct Polished {
  std::int64_t evaluations = 0;
  bool converged = false;
};

/// Takes one set to the best local optimum near it, by the rule's local steps, in at most `budget`
/// passes.
Polished polish(Engine& engine, const Centers& centers, const ScorerOptions& options,
                std::int64_t budget, std::uint64_t seed);

/// Moves each centre of one set that has no rows onto a far row, which can only lower the cost.
/// Returns how many are left empty, for want of distinct rows.
std::int64_t fill_empty_clusters(Engine& engine, const Centers& centers);

}  // namespace covey
