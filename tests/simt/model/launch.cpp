// The limits on a launch, and the order of its blocks.
#include <algorithm>
#include <map>

#include "tests/simt/model/block.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/streams.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

/// The opt-in belongs to one kernel on one device.
std::size_t& allowed_shared_bytes(const void* kernel) {
  static std::map<std::pair<int, const void*>, std::size_t> allowed;
  return allowed.try_emplace({current_device(), kernel}, default_shared_bytes).first->second;
}

bool may_use(const void* kernel, std::size_t shared_bytes) {
  return shared_bytes <= allowed_shared_bytes(kernel) &&
         std::cmp_less_equal(shared_bytes, machine().shared_bytes);
}

bool is_within(dim3 size, dim3 limit) {
  return size.x >= 1 && size.y >= 1 && size.z >= 1 && size.x <= limit.x && size.y <= limit.y &&
         size.z <= limit.z;
}

void run_grid(const cudaLaunchConfig_t& config, const Call& call) {
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  trace::begin_kernel(call);
  for (const std::size_t block : running_order(volume(gridDim))) {
    blockIdx = position_in(gridDim, block);
    run_block(call, config.dynamicSmemBytes);
  }
}

}  // namespace

cudaError_t queue_kernel(const cudaLaunchConfig_t& config, Call call) {
  const auto lock = lock_runtime();
  watch_for_faults();
  if (!is_within(config.gridDim, {0x7fffffff, 65535, 65535}) ||
      !is_within(config.blockDim, {max_block_threads, max_block_threads, 64}) ||
      volume(config.blockDim) > max_block_threads) {
    return refuse(cudaErrorInvalidConfiguration);
  }
  if (!may_use(call.kernel, config.dynamicSmemBytes)) return refuse(cudaErrorInvalidValue);
  if (device_of(config.stream) != current_device()) return refuse(cudaErrorInvalidResourceHandle);
  ++state().counters.launches;
  return enqueue(config.stream, [config, call = std::move(call)] { run_grid(config, call); });
}

cudaError_t allow_shared_bytes(const void* kernel, int bytes) {
  const auto lock = lock_runtime();
  if (bytes < 0 || bytes > machine().shared_bytes) return refuse(cudaErrorInvalidValue);
  allowed_shared_bytes(kernel) = bytes;
  return cudaSuccess;
}

/// Registers are not known here, so a card may hold fewer.
cudaError_t resident_blocks(int* blocks, const void* kernel, int threads,
                            std::size_t shared_bytes) {
  const auto lock = lock_runtime();
  cudaDeviceProp device{};
  if (const cudaError_t error = cudaGetDeviceProperties(&device, current_device())) return error;
  if (threads < 1) return refuse(cudaErrorInvalidValue);
  constexpr int max_blocks = 16;
  const std::size_t reserved = device.sharedMemPerMultiprocessor - device.sharedMemPerBlockOptin;
  const auto by_memory = static_cast<int>(device.sharedMemPerMultiprocessor /
                                          std::max<std::size_t>(shared_bytes + reserved, 1));
  *blocks = threads <= max_block_threads && may_use(kernel, shared_bytes)
                ? std::min({max_blocks, by_memory, device.maxThreadsPerMultiProcessor / threads})
                : 0;
  return cudaSuccess;
}

}  // namespace simt
