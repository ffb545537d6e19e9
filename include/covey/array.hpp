#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace covey {

/// Uninitialised host memory, aligned to a cache line. Throws ResourceError if there is none.
std::shared_ptr<void> allocate_host(std::size_t bytes);

/// A fixed-size array in host memory. Copies share their elements, so that results with one
/// element a row change hands without being copied.
template <class T>
class Array {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  Array() = default;
  /// The elements are left uninitialised.
  explicit Array(std::size_t size) : Array(allocate_host(size * sizeof(T)), size) {}
  Array(std::shared_ptr<void> memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](std::size_t index) const { return data()[index]; }

  friend bool operator==(const Array& a, const Array& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace covey
