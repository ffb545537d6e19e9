#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// Waits for the card.
Magnitudes survey(Device& device, const PlainRows& rows);

}  // namespace covey::cuda
