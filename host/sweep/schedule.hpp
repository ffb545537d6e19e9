#pragma once

#include <map>
#include <span>
#include <string>

#include "host/sweep/inputs.hpp"
#include "host/sweep/journal.hpp"

namespace covey {

/// The message of each run that failed, by its number.
using Failures = std::map<std::size_t, std::string>;

/// Does these runs, small ones side by side, and puts each in the journal as it ends. An interrupt
/// drops those under way. Throws ResourceError if the journal cannot be written.
Failures do_runs(const SweepPlan& plan, Inputs& inputs, std::span<const std::size_t> runs,
                 Journal& journal, const RunHooks& hooks);

}  // namespace covey
