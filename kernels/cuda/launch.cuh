// The only way in which kernels are started.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>
#include <utility>

#include "covey/error.hpp"

namespace covey::cuda {

/// Throws ResourceError unless `status` is success. `what` names the action: "copying the rows".
inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // else a later call, CUB's among them, would report this error as its own
  throw ResourceError{{
      .place = "GPU",
      .cause = std::string{what} + " failed: " + cudaGetErrorString(status),
      .remedy = status == cudaErrorMemoryAllocation
                    ? "free some of the GPU's memory, or use --device cpu"
                    : "run `covey devices --check` to test the GPU, or use --device cpu",
  }};
}

/// Lets `kernel` use more shared memory than the 48 KB that every kernel may. `launch` does this
/// itself; an occupancy query needs it first.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), std::size_t shared_bytes) {
  constexpr std::size_t always_allowed = std::size_t{48} * 1024;
  if (shared_bytes <= always_allowed) return;
  // Always the card's limit: another thread, or a graph, may count on more than this launch does.
  constexpr const char* what = "reserving shared memory";
  int card = 0;
  int limit = 0;
  check(cudaGetDevice(&card), what);
  check(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), what);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit), what);
}

/// Queues `kernel` on `stream`. The arguments are copied before this returns.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes,
            cudaStream_t stream, Arguments&&... arguments) {
  allow_shared_memory(kernel, shared_bytes);
  cudaLaunchConfig_t config{};
  config.gridDim = grid;
  config.blockDim = block;
  config.dynamicSmemBytes = shared_bytes;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, std::forward<Arguments>(arguments)...),
        "starting a kernel");
}

}  // namespace covey::cuda
