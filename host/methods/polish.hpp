// What becomes of a search's best individual.
#pragma once

#include <string>

#include "covey/result.hpp"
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

/// Labels the rows by one set of centres. Unless the rule is fuzzy, a centre that has no rows first
/// moves onto a far row, which can only lower the cost. It warns of those that find none.
Result result_with_no_empty_cluster(Engine& engine, const std::string& algorithm,
                                    const Centers& centers, const SoftRule& rule,
                                    bool with_distances);

}  // namespace covey
