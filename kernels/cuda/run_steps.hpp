#pragma once

#include <span>

#include "kernels/cuda/device.hpp"
#include "kernels/steps/step.hpp"

namespace covey::cuda {

/// Queues the steps in order. Small ones that follow each other share one launch.
void run_steps(const Device& device, std::span<const Step> steps);

}  // namespace covey::cuda
