// Takes the place of the product's header of the same name.
#pragma once

#include <cuda_runtime.h>

#include "tests/simt/device/instructions.hpp"

namespace covey::cuda {

using simt::cp_async_16;
using simt::cp_async_commit;
using simt::ldmatrix_x4;
using simt::mma_m16n8k16;

template <int Pending>
void cp_async_wait() {
  simt::wait_for_groups(Pending);
}

}  // namespace covey::cuda
