#pragma once

#include "host/methods/ensembles/members.hpp"

namespace covey {

/// The dual-similarity ensemble (Alqurashi and Wang, 2015). Of `method` it reads the thresholds,
/// which count only without a k. A row that no kept group holds has no label.
Labelling dsce(const Members& members, std::optional<std::int64_t> k, const Ensemble& method,
               std::span<const double> weights, const Threads& threads);

}  // namespace covey
