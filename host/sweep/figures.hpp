#pragma once

#include "host/output/json.hpp"
#include "host/sweep/comparison.hpp"

namespace covey {

/// What the report of a sweep draws: the content of figures.json.
Json sweep_figures(const Comparison& comparison, const RunTable& table);

}  // namespace covey
