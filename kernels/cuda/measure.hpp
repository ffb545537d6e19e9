// The primitives that take one exact distance for each row.
#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/resident_rows.hpp"

namespace covey::cuda {

void measure(const Device& device, ResidentRows& rows, const Measure& call);
void adopt_candidate(const Device& device, const PlainRows& rows, const AdoptCandidate& call);

}  // namespace covey::cuda
