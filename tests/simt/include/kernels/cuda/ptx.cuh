// Takes the place of the product's header of the same name.
#pragma once

#include <cuda_runtime.h>

#include "tests/simt/device/instructions.hpp"

namespace covey::cuda {

using simt::cp_async_16;
using simt::cp_async_commit;
using simt::fence_async_proxy;
using simt::ldmatrix_x4;
using simt::mma_m16n8k16;
using simt::shared_address;
using simt::wgmma_commit;
using simt::wgmma_fence;
using simt::wgmma_m64n64k16;
using simt::wgmma_wait;

template <class Values>
void pin_registers(Values& /*values*/) {}

template <int Pending>
void cp_async_wait() {
  simt::wait_for_groups(Pending);
}

}  // namespace covey::cuda
