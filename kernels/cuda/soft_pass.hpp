#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/soft_job.hpp"

namespace covey::cuda {

/// Queues the pass over the job's rows, which adds to its partial sums.
void run_soft_pass(const Device& device, const SoftJob& job);

}  // namespace covey::cuda
