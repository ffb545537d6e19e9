// The ways to improve a set of medoids.
#pragma once

#include "covey/medoids.hpp"
#include "host/methods/medoids/medoid_set.hpp"

namespace covey {

struct MedoidRun {
  RowNumbers medoids;
  /// In the engine's terms, from the start on.
  std::vector<HistoryEntry> history;
  bool converged = false;

  double cost() const { return history.back().objective; }
};

/// Iterates as the method's algorithm and variant say, and leaves `closing_seconds` of the time
/// limit.
MedoidRun improve(MedoidSet& set, const KMedoids& method, double closing_seconds);

}  // namespace covey
