// What a sweep measures its runs by.
#pragma once

#include <string_view>

#include "covey/population.hpp"
#include "host/sweep/variants.hpp"

namespace covey {

/// Gives one fitness to every search that sets none: `general` if that is not null, or else the
/// one that the others set, or else sse. The metric and the fuzziness are those that all set.
FitnessOptions settle_yardstick(Variants& algorithms, const Given* general, Words& warnings);

/// Checks `rank_by`, which may be null, and adds to `config` the score that it names.
void ask_for_ranked_score(Config& config, const Given* rank_by);

bool is_higher_better(std::string_view measure);

}  // namespace covey
