#pragma once

#include "host/engine/engine.hpp"

namespace covey {

/// The fastest arithmetic in which SoftAssign is safe for these rows, under this rule with k
/// centres that are float32 values within the rows' own range. It may read a few rows.
Arithmetic fast_arithmetic(Engine& engine, const SoftRule& rule, std::int64_t k);

}  // namespace covey
