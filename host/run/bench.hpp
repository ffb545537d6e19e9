#pragma once

#include "host/run/run.hpp"

namespace covey {

/// Times the same fit on the CPU and on another device, at several numbers of rows.
BenchReport run_bench(const Config& config, const RunHooks& hooks = {});

}  // namespace covey
