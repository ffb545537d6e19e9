#pragma once

#include "host/engine/engine.hpp"

namespace covey {

/// Labels of k groups by average linkage, for a few rows of positive weight: it holds all their
/// distances.
Array<std::int32_t> average_linkage(Engine& engine, std::int64_t k);

}  // namespace covey
