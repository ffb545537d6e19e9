#pragma once

#include <vector>

#include "host/sweep/comparison.hpp"
#include "host/sweep/sheet.hpp"

namespace covey {

/// The common objective, and then the scores if there are any. The ranks go beside what they rank.
std::vector<Sheet> sheets_of(const Contest& contest, const RunTable& table);

/// The ranks over all problems. None if there is only one.
std::vector<Sheet> sheets_of(const Ranking& overall, const SweepPlan& plan);

}  // namespace covey
