#pragma once

#include <cstdint>

namespace covey {

/// The machine's memory, or its container's limit if that is less.
std::int64_t host_memory_bytes();

}  // namespace covey
