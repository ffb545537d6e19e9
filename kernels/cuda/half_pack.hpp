#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/half_layout.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

void pack_half_rows(const Device& device, const PlainRows& rows, const Frame& frame,
                    const HalfRows& out);

/// `out.largest` must be zero.
void pack_half_centers(const Device& device, const Centers& centers, const Frame& frame, int steps,
                       const HalfCenters& out);

}  // namespace covey::cuda
