#pragma once

#include <cuda_runtime.h>

#include <functional>

namespace covey::cuda {

/// Captures what `work` queues on `stream`, without running it, and returns a function that queues
/// all of it as one graph; or nothing, if it cannot be captured.
std::function<void()> record_graph(cudaStream_t stream, const std::function<void()>& work);

}  // namespace covey::cuda
