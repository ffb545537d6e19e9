#pragma once

#include "tests/simt/device/runtime_api.hpp"

namespace simt {

/// Returns whether any work was queued.
bool finish_all_streams();

int device_of(cudaStream_t stream);

}  // namespace simt
