#pragma once

#include <span>
#include <string>

#include "host/options/binder.hpp"

namespace covey {

/// A config that repeats these settings from any directory. It names no output folder.
std::string resolved_config(std::span<const Setting> settings);

/// The JSON Schema (draft 7) of configs.
std::string config_schema();

}  // namespace covey
