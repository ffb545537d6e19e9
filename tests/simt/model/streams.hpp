#pragma once

#include "tests/simt/device/runtime_api.hpp"

namespace simt {

/// Returns whether any work was queued.
bool finish_all_streams();

int device_of(cudaStream_t stream);
bool is_capturing(cudaStream_t stream);

/// For calls that allocate or free: breaks every capture but a relaxed one, and refuses if
/// there was any. It does not tell one host thread from another.
cudaError_t forbid_during_capture();

}  // namespace simt
