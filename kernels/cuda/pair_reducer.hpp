#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/device.hpp"

namespace covey::cuda {

/// PairReduce on a card, with every distance exact. `scratch` is kept from call to call.
bool reduce_pairs(Device& device, const Rows& rows, const PairReduce& call,
                  DeviceArray<std::int64_t>& scratch);

}  // namespace covey::cuda
