#pragma once

#include "covey/medoids.hpp"
#include "host/engine/device_choice.hpp"
#include "host/methods/partition.hpp"

namespace covey {

struct Growth {
  /// With its distances.
  Partition partition;
  /// One for each number of centres, in the engine's terms.
  std::vector<HistoryEntry> history;
  std::int64_t evaluations = 0;
  bool converged = false;
  std::int64_t empty_clusters = 0;
};

/// Ends with fewer than k centres if an interruption or that share of the time limit comes first.
/// It reserves the engine.
Growth grow_centers(Engine& engine, const GlobalKMeans& method, std::uint64_t seed,
                    double time_share);

void check_options(const GlobalKMeans& method, const MatrixView& rows);
JobSize job_size(const GlobalKMeans& method, const MatrixView& rows);
Result fit_method(Engine& engine, const GlobalKMeans& method, const Settings& settings);

}  // namespace covey
