// The last step of the methods that run on SoftAssign.
#pragma once

#include <span>
#include <string>

#include "covey/result.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// Labels the rows by one set of centres, and finds its cost under the rule in float64.
Result soft_result(Engine& engine, std::string algorithm, const Centers& centers,
                   const SoftRule& rule, std::span<const double> priors, bool with_distances);

/// Takes a history in the engine's terms. Its last entry gets the result's objective, which is the
/// same cost found more precisely.
void set_history(Result& result, const Engine& engine, const SoftRule& rule,
                 std::vector<HistoryEntry> history);

/// The same for a search, whose own costs may be rounded or estimated. Those that lie below a later
/// one are raised to it, and a cost that was never found takes the next.
void set_search_history(Result& result, const Engine& engine, const SoftRule& rule,
                        std::vector<HistoryEntry> history);

}  // namespace covey
