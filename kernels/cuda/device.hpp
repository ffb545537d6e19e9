#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/memory_pool.hpp"
#include "kernels/memory_budget.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {
struct BackendOptions;
}

namespace covey::cuda {

inline constexpr std::int64_t max_grid_y = 65535;

/// Throws ResourceError in a child that was forked after CUDA was first used.
void refuse_forked_child();

/// One card: a stream, the memory that we hold on it, and the limits that kernels are planned by.
class Device {
 public:
  /// Its work follows what the card's legacy default stream holds by now.
  explicit Device(const BackendOptions& options);

  /// Makes it the calling thread's card.
  void select() const;

  int index() const { return index_; }
  /// For copies; 0 takes every core.
  int host_threads() const { return host_threads_; }
  cudaStream_t stream() const { return stream_.get(); }
  /// 10 x major + minor.
  int capability() const { return capability_; }
  int multiprocessors() const { return multiprocessors_; }
  /// The most shared memory that a block can ask for.
  int max_shared_bytes() const { return max_shared_bytes_; }

  /// How many blocks of `kernel` the card runs at once.
  template <class... Parameters>
  std::int64_t resident_blocks(void (*kernel)(Parameters...), int threads, int shared_bytes) const {
    allow_shared_memory(kernel, shared_bytes);
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes),
          "planning a kernel");
    return std::int64_t{std::max(blocks, 1)} * multiprocessors_;
  }

  /// A grid for a kernel that strides over `items` threads' worth of work.
  unsigned blocks_for(std::int64_t items, int threads) const {
    constexpr std::int64_t threads_per_multiprocessor = 2048;
    return static_cast<unsigned>(std::clamp<std::int64_t>(
        ceil_div(items, threads), 1, multiprocessors_ * threads_per_multiprocessor / threads));
  }

  bool has_room(std::int64_t bytes) const { return budget_.has_room(bytes); }
  std::shared_ptr<void> allocate(std::int64_t bytes);
  void fill(void* target, std::uint8_t byte, std::int64_t bytes) const;

 private:
  int index_;
  int host_threads_;
  MemoryPool pool_;
  MemoryBudget budget_;
  int capability_;
  int multiprocessors_;
  int max_shared_bytes_;
  SharedStream stream_;
};

/// Scratch space on the card that only grows, so that what was reserved is never allocated again.
template <class T>
class DeviceArray {
 public:
  /// Growing loses the contents.
  T* reserve(Device& device, std::int64_t count) {
    if (count > count_) {
      *this = {};
      memory_ = device.allocate(count * std::int64_t{sizeof(T)});
      count_ = count;
    }
    return data();
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::int64_t size() const { return count_; }

 private:
  std::shared_ptr<void> memory_;
  std::int64_t count_ = 0;
};

}  // namespace covey::cuda
