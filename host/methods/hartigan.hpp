// Hartigan's refinement of k-means (Hartigan and Wong, 1979): a row changes cluster whenever that
// lowers the sum of squares once both means have moved, even if its own centre is the nearer.
#pragma once

#include <vector>

#include "host/methods/lloyd.hpp"

namespace covey {

/// Throws ConfigError unless the metric is sqeuclidean.
void check_online_phase(Metric metric);

/// One round on a batch whose centres are the means of `labels`. It makes such moves, and leaves
/// the centres at the new means and the labels as they were. Returns which sets changed. A set that
/// is not 0 in `idle` is passed over, as are all once time is up.
std::vector<char> move_single_rows(Engine& engine, const Centers& centers,
                                   const Buffer<std::int32_t>& labels, std::vector<char> idle = {});

/// As `run_lloyd`, but with such rounds wherever no label changes, until none gains. All share
/// `max_iter`, and `max_shift` does not apply.
std::vector<LloydOutcome> run_hartigan(Engine& engine, const Centers& centers,
                                       const Buffer<std::int32_t>& labels,
                                       const LloydOptions& given);

}  // namespace covey
