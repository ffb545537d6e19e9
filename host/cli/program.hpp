#pragma once

#include <string>
#include <vector>

namespace covey::cli {

/// The whole `covey` command, given the words after its name. Returns the exit status.
/// It takes over the process's signals, so call it before any other thread starts.
int run_program(const std::vector<std::string>& words);

}  // namespace covey::cli
