#include "kernels/cuda/memory_pool.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "kernels/cuda/launch.cuh"
#include "kernels/memory_budget.hpp"

namespace covey::cuda {
namespace {

constexpr const char* reading = "reading the GPU's free memory";

cudaMemPool_t make_pool(int index) {
  constexpr const char* what = "making a pool of GPU memory";
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = index;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), what);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), reading);
  // Between fits it keeps at most this much from the card's other users.
  std::uint64_t kept = total / 32;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), what);
  return pool;
}

}  // namespace

MemoryPool::MemoryPool(int index) {
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, index),
        "reading the GPU's properties");
  if (supported == 0) return;
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::scoped_lock lock{mutex};
  if (!pools.contains(index)) pools.emplace(index, make_pool(index));
  pool_ = pools.at(index);
}

std::int64_t MemoryPool::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), reading);
  std::uint64_t held = 0;
  std::uint64_t used = 0;
  if (pool_ != nullptr) {
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &held), reading);
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used), reading);
  }
  return static_cast<std::int64_t>(free + held - std::min(used, held));
}

std::shared_ptr<void> MemoryPool::allocate(std::int64_t bytes, const SharedStream& stream) const {
  const auto size = static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1));
  void* memory = nullptr;
  const cudaError_t status = pool_ != nullptr
                                 ? cudaMallocFromPoolAsync(&memory, size, pool_, stream.get())
                                 : cudaMalloc(&memory, size);
  if (status != cudaSuccess) check(status, ("allocating " + format_bytes(bytes)).c_str());
  if (pool_ == nullptr) return {memory, cudaFree};
  return {memory, [stream](void* old) { cudaFreeAsync(old, stream.get()); }};
}

}  // namespace covey::cuda
