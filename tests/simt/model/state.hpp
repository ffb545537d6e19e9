// What the parts of the emulated runtime share.
#pragma once

#include <mutex>
#include <random>

#include "tests/simt/control.hpp"
#include "tests/simt/device/runtime_api.hpp"

namespace simt {

struct State {
  Machine machine;
  Counters counters;
  /// The value of `counters.allocations` at which one fails.
  std::int64_t failing_allocation = 0;
  std::mt19937_64 shuffler{machine.seed};
};

State& state();

/// Held during every call of the runtime, and so whenever a kernel runs.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_runtime();

int current_device();

/// Returns `error`, and keeps it for cudaGetLastError.
cudaError_t refuse(cudaError_t error);

inline constexpr int max_block_threads = 1024;
inline constexpr int default_shared_bytes = 48 * 1024;

}  // namespace simt
