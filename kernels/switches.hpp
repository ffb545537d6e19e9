#pragma once

#include <cstdint>

namespace covey {

/// Instructions that the environment variable COVEY_DISABLE can keep covey from, as in
/// COVEY_DISABLE=avx512,vnni. They serve to compare paths, and to avoid one that misbehaves.
enum class Extension : std::uint8_t { avx512, vnni, amx, wgmma };

/// Throws ConfigError if the variable holds an unknown name.
bool is_disabled(Extension extension);

}  // namespace covey
