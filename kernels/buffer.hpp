#pragma once

#include <cstdint>
#include <memory>

#include "kernels/backend.hpp"

namespace covey {

/// An uninitialised array in a back end's memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Backend& backend, std::int64_t size) : size_(size), memory_(backend.allocate(bytes())) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return size_ * static_cast<std::int64_t>(sizeof(T)); }
  const std::shared_ptr<void>& memory() const { return memory_; }

 private:
  std::int64_t size_ = 0;
  std::shared_ptr<void> memory_;
};

}  // namespace covey
