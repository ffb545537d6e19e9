// Each row's best cluster other than its own.
#pragma once

#include <span>
#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// As steps::FindRunnersUp writes them, [sets, n] each.
struct RunnersUp {
  Buffer<std::int32_t> others;
  Buffer<double> rises;
};

/// `centers` are on the host, with k of at least 2, and `labels` in the engine's memory. Given the
/// clusters' weights [sets, k], the rises allow for both means moving.
RunnersUp find_runners_up(Engine& engine, const Centers& centers, const std::int32_t* labels,
                          std::span<const double> cluster_weights = {});

/// [sets, k]: what it would cost to drop each centre and give its rows to their next nearest.
std::vector<double> utilities_of(Engine& engine, const Centers& centers,
                                 const std::int32_t* labels);

}  // namespace covey
