#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace covey {

/// The instruction sets that this build has kernels for and this processor can run, widest first.
std::vector<std::string> cpu_instruction_sets();

/// `instructions` is one of `cpu_instruction_sets`, or empty for the widest.
std::unique_ptr<Backend> make_cpu_backend(const BackendOptions& options,
                                          const std::string& instructions = {});

}  // namespace covey
