#pragma once

#include "kernels/cuda/memory_pool.hpp"

namespace covey::cuda {

/// On the current card. Its last owner waits for its work.
SharedStream make_stream();

/// Makes what `stream` gets from now on follow what `leader` holds by now.
void follow(cudaStream_t stream, cudaStream_t leader);

}  // namespace covey::cuda
