// A card's memory, taken and given back in stream order. cudaMalloc and cudaFree each wait for the
// card, and a small fit has a few dozen arrays.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace covey::cuda {

using SharedStream = std::shared_ptr<std::remove_pointer_t<cudaStream_t>>;

class MemoryPool {
 public:
  /// The process's pool on the calling thread's card, which has this index.
  explicit MemoryPool(int index);

  /// On the card, counting what the pool holds idle.
  std::int64_t free_bytes() const;

  /// For use in `stream`. The result may be dropped while queued work still uses it.
  std::shared_ptr<void> allocate(std::int64_t bytes, const SharedStream& stream) const;

 private:
  /// Null where the driver has no pools.
  cudaMemPool_t pool_ = nullptr;
};

}  // namespace covey::cuda
