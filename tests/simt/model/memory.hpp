// Device, pinned and shared memory, each between guards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace simt {

/// What fresh memory holds: NaN as a real and -1 as an integer.
inline constexpr int poison = 0xff;

/// Poisoned bytes that end as near to an unreadable page as their alignment allows. The margins
/// between them and the guard pages are poisoned too, so that a write there can be seen.
class GuardedBytes {
 public:
  GuardedBytes(std::size_t bytes, std::size_t alignment);
  GuardedBytes(const GuardedBytes&) = delete;
  GuardedBytes& operator=(const GuardedBytes&) = delete;
  ~GuardedBytes();

  /// Moves the start, within the size that it was made with.
  void resize(std::size_t bytes);
  void set_readable(bool readable);

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::ptrdiff_t offset_of(const void* address) const {
    return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) -
                                       reinterpret_cast<std::uintptr_t>(data_));
  }
  bool holds(const void* address, std::size_t bytes) const {
    const auto offset = static_cast<std::size_t>(offset_of(address));
    return offset <= size_ && bytes <= size_ - offset;
  }
  /// Whether `address` lies in the bytes, their margins or their guards.
  bool is_near(const void* address) const;
  /// Fails if the margins were written.
  void check_margins() const;

 private:
  std::size_t alignment_;
  std::size_t page_bytes_;
  std::byte* pages_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

struct Allocation {
  static constexpr int pinned = -1;

  GuardedBytes bytes;
  int device;
  bool is_released = false;
};

/// The allocation that `address` lies in or beside, if any.
Allocation* allocation_near(const void* address);
/// The allocation that holds the whole range; fails if there is none.
Allocation& allocation_holding(const void* address, std::size_t bytes, const char* use);
void check_allocation_margins();

/// The running block's.
GuardedBytes& shared_bytes();
/// Fails unless `address` is that of 16 aligned bytes of shared memory.
void require_shared_line(const void* address, const char* instruction);

std::string describe_address(const void* address);

/// Device memory can be read and written only while one of these lives.
class OpenDeviceMemory {
 public:
  OpenDeviceMemory();
  OpenDeviceMemory(const OpenDeviceMemory&) = delete;
  OpenDeviceMemory& operator=(const OpenDeviceMemory&) = delete;
  ~OpenDeviceMemory();
};

bool device_memory_is_open();

}  // namespace simt
