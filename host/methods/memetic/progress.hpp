// These searches run thousands of short fits, whose own progress would tell the user nothing.
#pragma once

#include <string_view>

#include "host/engine/engine.hpp"

namespace covey {

inline constexpr std::string_view memetic_stage = "memetic search";
inline constexpr std::string_view breathing_stage = "breathing";

/// Settings under which every report repeats the latest of this stage.
Settings as_one_stage(Settings settings, std::string_view stage);

/// Under a time limit, it reports seconds instead.
void report_progress(const Engine& engine, std::string_view stage, std::int64_t done,
                     std::int64_t total);

}  // namespace covey
