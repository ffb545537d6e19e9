// The best solution of a search so far, and its way to a Result.
#pragma once

#include <string>
#include <vector>

#include "host/methods/memetic/improver.hpp"

namespace covey {

/// The passes that a search may make, and the part of them that it must leave for `finish`.
std::int64_t budget_of(std::int64_t max_evaluations);
std::int64_t kept_for_polish(std::int64_t budget);

struct Champion {
  Solution best;
  /// In the engine's terms, an entry for the start and for each generation.
  std::vector<HistoryEntry> history;
  /// Whether the search ended for want of anything to gain.
  bool converged = false;

  /// Keeps `offered` if it is better, and writes an entry either way.
  void book(const Solution& offered, const Improver& improver);
};

/// Polishes the best with this effort, and labels the rows.
Result finish(Improver& improver, Champion champion, const Effort& effort,
              const std::string& algorithm, bool with_distances);

}  // namespace covey
