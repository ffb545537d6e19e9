#pragma once

#include <cstdint>

#include "kernels/cuda/shared_memory.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/steps/portable.hpp"

namespace covey::cuda {

/// Hands out a block's shared memory, on the host.
class SharedLayout {
 public:
  /// Returns the offset, a multiple of 16.
  int take(std::int64_t bytes) {
    const int offset = bytes_;
    bytes_ += static_cast<int>(round_up(bytes, 16));
    return offset;
  }
  int bytes() const { return bytes_; }

 private:
  int bytes_ = 0;
};

template <class T>
__device__ __forceinline__ T* shared_at(int offset) {
  return reinterpret_cast<T*>(shared_memory<unsigned char>() + offset);
}

/// 64-bit sums in shared memory, each as two 32-bit words: a 64-bit atomic there is a spin loop.
struct BlockSums {
  int offset = 0;
  /// 0 if they did not fit.
  int count = 0;

  static BlockSums take(SharedLayout& layout, std::int64_t count) {
    return {.offset = layout.take(count * 8), .count = static_cast<int>(count)};
  }

  /// The whole block calls it, before a barrier.
  __device__ __forceinline__ void clear() const {
    for (int i = thread_in_block(); i < 2 * count; i += threads_in_block()) words()[i] = 0;
  }

  __device__ __forceinline__ void add(int index, std::int64_t amount) const {
    const auto low = static_cast<unsigned>(amount);
    const unsigned before = atomicAdd(&words()[index], low);
    const unsigned high = static_cast<unsigned>(amount >> 32) + (before + low < low ? 1 : 0);
    if (high != 0) atomicAdd(&words()[count + index], high);
  }

  /// Adds each sum to *target(index). The whole block calls it, after a barrier.
  template <class Target>
  __device__ __forceinline__ void flush(Target target) const {
    for (int i = thread_in_block(); i < count; i += threads_in_block()) {
      const std::uint64_t sum = std::uint64_t{words()[count + i]} << 32 | words()[i];
      if (sum != 0) atomic_add(target(i), static_cast<std::int64_t>(sum));
    }
  }

  __device__ __forceinline__ void flush_to(std::int64_t* totals) const {
    flush([&](int i) { return totals + i; });
  }

 private:
  __device__ __forceinline__ unsigned* words() const { return shared_at<unsigned>(offset); }
};

}  // namespace covey::cuda
