#pragma once

#include <span>

#include "host/engine/engine.hpp"

namespace covey {

/// Gonzalez (1985), for one set: each centre from `first_center` on is the row farthest from those
/// before it, and the very first is the row farthest from the mean. Rows that are `set_aside` are
/// taken only if no other is left. It reserves the engine.
void seed_maximin(Engine& engine, const Centers& centers, std::int64_t first_center = 0,
                  std::span<const std::int64_t> set_aside = {});

}  // namespace covey
