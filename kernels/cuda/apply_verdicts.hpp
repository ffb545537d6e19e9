#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"
#include "kernels/primitives.hpp"

namespace covey::cuda {

/// Finishes an Assign that keeps sums, given the new labels [sets, n]. Rows whose verdict is
/// `no_label` are left alone.
void apply_verdicts(const Device& device, const PlainRows& rows, const Assign& call,
                    const std::int32_t* verdicts);

}  // namespace covey::cuda
