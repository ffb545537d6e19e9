// Takes the place of the product's header of the same name.
#pragma once

#include <cuda_runtime.h>

namespace covey::cuda {

template <class T>
T* shared_memory() {
  return static_cast<T*>(simt::block_shared_memory);
}

}  // namespace covey::cuda
