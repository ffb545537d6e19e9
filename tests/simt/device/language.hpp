// CUDA's keywords and built-in variables. `__shared__` and `__constant__` are left out on purpose.
#pragma once

#include <source_location>

#include "tests/simt/device/vector_types.hpp"

// The names are CUDA's.
// NOLINTBEGIN(bugprone-reserved-identifier)

#ifdef __SANITIZE_THREAD__
// Inlining everything, as nvcc does, gives each access an address of its own, and keeps the linker
// from choosing an untraced copy of an inline function.
#define __global__ __attribute__((flatten))
#else
#define __global__
#endif
#define __host__
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;
inline constexpr int warpSize = 32;

namespace simt {

using Site = std::source_location;

inline void* block_shared_memory = nullptr;

}  // namespace simt

[[noreturn]] void __trap();
void __threadfence();
inline void __threadfence_block() {}
inline void __threadfence_system() {
  __threadfence();
}

// NOLINTEND(bugprone-reserved-identifier)
