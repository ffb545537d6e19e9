// CUB, behind a function that the test harness can stand in for.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace covey::cuda {

/// Queues replacing each of values[sets, count] by the sum of itself and all before it in its set.
void running_totals(std::int64_t* values, std::int64_t sets, std::int64_t count,
                    cudaStream_t stream);

}  // namespace covey::cuda
