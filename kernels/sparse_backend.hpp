#pragma once

#include <memory>

#include "kernels/backend.hpp"

namespace covey {

/// A back end for sparse rows in host memory, which runs the primitives as Steps on `device`.
/// "Distance" is that of steps/sparse_distance.hpp, and Pairwise gives its very bits. SoftAssign is
/// worked in float64. There is no `pair_reduce`.
std::unique_ptr<Backend> make_sparse_backend(std::unique_ptr<Backend> device);

}  // namespace covey
