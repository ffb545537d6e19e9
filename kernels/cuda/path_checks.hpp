#pragma once

#include <cstdint>

#include "covey/devices.hpp"

namespace covey::cuda {

/// Checks the tensor-core kernels that serve `d` features, the first time that a process asks.
PathCheck check_tensor_path_once(int gpu_index, std::int64_t d);
/// The same for those that use wgmma.
PathCheck check_warpgroup_path_once(int gpu_index, std::int64_t d);

}  // namespace covey::cuda
