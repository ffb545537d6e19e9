#pragma once

#include <string>
#include <vector>

namespace covey {

/// The terms of these words. "english" stands for the built-in list, and "none" for nothing.
std::vector<std::string> stop_terms(const std::vector<std::string>& words);

}  // namespace covey
