#pragma once

#include "host/cli/commands.hpp"

namespace covey::cli {

/// Does what the words after the program's name say. Throws ConfigError if they make no sense.
Outcome run_command_line(const Words& words);

}  // namespace covey::cli
