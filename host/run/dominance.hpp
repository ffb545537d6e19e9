#pragma once

#include <string>

#include "host/io/dataset.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// A sentence that names the column whose variance drowns the rest. Empty if there is none.
std::string scaling_advice(const Dataset& data, const Threads& threads);

}  // namespace covey
