// The only declaration of shared memory, so that the test harness can supply its own.
#pragma once

#include <cuda_runtime.h>

namespace covey::cuda {

/// The block's dynamic shared memory: uninitialised, and aligned to 16 bytes.
template <class T>
__device__ __forceinline__ T* shared_memory() {
  extern __shared__ __align__(16) unsigned char block_shared_bytes[];
  return reinterpret_cast<T*>(block_shared_bytes);
}

}  // namespace covey::cuda
