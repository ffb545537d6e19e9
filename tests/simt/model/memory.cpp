#include "tests/simt/model/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <utility>

#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/streams.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

constexpr std::size_t guard_bytes = std::size_t{1} << 20;
constexpr std::size_t margin_bytes = 256;
constexpr std::size_t allocation_alignment = 256;

std::size_t round_up(std::size_t bytes, std::size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

/// By first byte. Never destroyed, so that static objects may free their memory at exit.
auto& allocations() {
  static auto* all = new std::map<const void*, std::unique_ptr<Allocation>>;
  return *all;
}

int open_scopes = 0;

void set_device_memory_readable(bool readable) {
  for (const auto& [start, allocation] : allocations()) {
    if (allocation->device != Allocation::pinned) allocation->bytes.set_readable(readable);
  }
}

std::size_t free_bytes(int device) {
  auto free = static_cast<std::size_t>(machine().memory_bytes);
  for (const auto& [start, allocation] : allocations()) {
    if (allocation->device != device || allocation->is_released) continue;
    free -= std::min(free, allocation->bytes.size());
  }
  return free;
}

cudaError_t allocate(void** pointer, std::size_t bytes, int device) {
  const auto lock = lock_runtime();
  watch_for_faults();
  if (const cudaError_t error = forbid_during_capture()) return error;
  Counters& counters = state().counters;
  const bool on_device = device != Allocation::pinned;
  if (++counters.allocations == state().failing_allocation ||
      (on_device && bytes > free_bytes(device))) {
    return refuse(cudaErrorMemoryAllocation);
  }
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  // NOLINTNEXTLINE(modernize-make-unique): its bytes cannot be moved into place
  std::unique_ptr<Allocation> allocation{new Allocation{{bytes, allocation_alignment}, device}};
  if (on_device) {
    allocation->bytes.set_readable(device_memory_is_open());
    counters.live_bytes += static_cast<std::int64_t>(bytes);
    counters.peak_bytes = std::max(counters.peak_bytes, counters.live_bytes);
  }
  *pointer = allocation->bytes.data();
  allocations().emplace(*pointer, std::move(allocation));
  return cudaSuccess;
}

/// Takes it off the books; it stays usable until `discard`.
void book_release(void* pointer, bool on_device) {
  const auto found = allocations().find(pointer);
  if (found == allocations().end() || (found->second->device != Allocation::pinned) != on_device ||
      std::exchange(found->second->is_released, true)) {
    fail("freeing what was not allocated that way: " + describe_address(pointer));
  }
  if (on_device)
    state().counters.live_bytes -= static_cast<std::int64_t>(found->second->bytes.size());
}

void discard(void* pointer) {
  trace::forget(*allocations().at(pointer));
  allocations().erase(pointer);
}

cudaError_t release(void* pointer, bool on_device) {
  if (pointer == nullptr) return cudaSuccess;
  const auto lock = lock_runtime();
  if (const cudaError_t error = forbid_during_capture()) return error;
  if (finish_all_streams()) ++state().counters.host_waits;
  book_release(pointer, on_device);
  discard(pointer);
  return cudaSuccess;
}

}  // namespace

GuardedBytes::GuardedBytes(std::size_t bytes, std::size_t alignment)
    : alignment_(alignment),
      page_bytes_(round_up(round_up(bytes, alignment) + margin_bytes, getpagesize())) {
  void* mapping =
      mmap(nullptr, page_bytes_ + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) fail(fmt::format("the host has no room for {} bytes", bytes));
  pages_ = static_cast<std::byte*>(mapping) + guard_bytes;
  set_readable(true);
  resize(bytes);
}

GuardedBytes::~GuardedBytes() {
  munmap(pages_ - guard_bytes, page_bytes_ + 2 * guard_bytes);
}

void GuardedBytes::resize(std::size_t bytes) {
  const std::size_t padded = round_up(bytes, alignment_);
  size_ = bytes;
  data_ = pages_ + page_bytes_ - padded;
  std::memset(data_ - margin_bytes, poison, margin_bytes + padded);
}

void GuardedBytes::set_readable(bool readable) {
  if (mprotect(pages_, page_bytes_, readable ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    fail(fmt::format("the host has no room for {} bytes", page_bytes_));
  }
}

bool GuardedBytes::is_near(const void* address) const {
  return address >= pages_ - guard_bytes && address < pages_ + page_bytes_ + guard_bytes;
}

void GuardedBytes::check_margins() const {
  static const std::string untouched(margin_bytes, static_cast<char>(poison));
  const auto check = [](const std::byte* first, const std::byte* last) {
    if (std::memcmp(first, untouched.data(), last - first) == 0) return;
    while (*first == std::byte{poison}) ++first;
    fail("write out of bounds: " + describe_address(first));
  };
  check(data_ - margin_bytes, data_);
  check(data_ + size_, pages_ + page_bytes_);
}

Allocation* allocation_near(const void* address) {
  const auto after = allocations().upper_bound(address);
  if (after != allocations().begin() && std::prev(after)->second->bytes.is_near(address)) {
    return std::prev(after)->second.get();
  }
  const bool is_before = after != allocations().end() && after->second->bytes.is_near(address);
  return is_before ? after->second.get() : nullptr;
}

Allocation& allocation_holding(const void* address, std::size_t bytes, const char* use) {
  Allocation* allocation = allocation_near(address);
  if (allocation == nullptr || !allocation->bytes.holds(address, bytes)) {
    fail(fmt::format("{} of {} bytes out of bounds: {}", use, bytes, describe_address(address)));
  }
  return *allocation;
}

void check_allocation_margins() {
  for (const auto& [start, allocation] : allocations()) allocation->bytes.check_margins();
}

GuardedBytes& shared_bytes() {
  constexpr std::size_t more_than_any_card = std::size_t{256} * 1024;
  static auto* bytes = new GuardedBytes{more_than_any_card, 16};
  return *bytes;
}

void require_shared_line(const void* address, const char* instruction) {
  const bool is_inside = shared_bytes().holds(address, 16);
  if (is_inside && shared_bytes().offset_of(address) % 16 == 0) return;
  fail(fmt::format("{} {}: {}", instruction,
                   is_inside ? "is misaligned" : "is out of bounds of shared memory",
                   describe_address(address)));
}

std::string describe_address(const void* address) {
  const auto within = [&](const GuardedBytes& bytes, const char* kind) {
    return fmt::format("byte {} of {} bytes of {} memory", bytes.offset_of(address), bytes.size(),
                       kind);
  };
  if (shared_bytes().is_near(address)) return within(shared_bytes(), "shared");
  if (const Allocation* allocation = allocation_near(address)) {
    return within(allocation->bytes,
                  allocation->device == Allocation::pinned ? "pinned" : "device");
  }
  return fmt::format("{}, which is not device memory", address);
}

OpenDeviceMemory::OpenDeviceMemory() {
  if (open_scopes++ == 0) set_device_memory_readable(true);
}

OpenDeviceMemory::~OpenDeviceMemory() {
  if (--open_scopes == 0) set_device_memory_readable(false);
}

bool device_memory_is_open() {
  return open_scopes > 0;
}

}  // namespace simt

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const auto lock = simt::lock_runtime();
  *free = simt::free_bytes(simt::current_device());
  *total = static_cast<std::size_t>(simt::machine().memory_bytes);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto lock = simt::lock_runtime();
  const simt::Allocation* allocation = simt::allocation_near(pointer);
  if (allocation == nullptr || !allocation->bytes.holds(pointer, 1)) {
    *attributes = {cudaMemoryTypeUnregistered, -2};
  } else if (allocation->device == simt::Allocation::pinned) {
    *attributes = {cudaMemoryTypeHost, 0};
  } else {
    *attributes = {cudaMemoryTypeDevice, allocation->device};
  }
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return simt::allocate(pointer, bytes, simt::current_device());
}

cudaError_t cudaFree(void* pointer) {
  return simt::release(pointer, /*on_device=*/true);
}

struct CUmemPoolHandle_st {
  int device;
};

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  const auto lock = simt::lock_runtime();
  static auto* pools = new std::list<CUmemPoolHandle_st>;
  *pool = &pools->emplace_back(CUmemPoolHandle_st{properties->location.id});
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr attribute,
                                    void* /*value*/) {
  return attribute == cudaMemPoolAttrReleaseThreshold ? cudaSuccess
                                                      : simt::refuse(cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  *static_cast<std::uint64_t*>(value) = 0;
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  return simt::allocate(pointer, bytes, pool->device);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const auto lock = simt::lock_runtime();
  if (simt::is_capturing(stream)) simt::fail("freeing memory in a capture");
  simt::book_release(pointer, /*on_device=*/true);
  return simt::enqueue(stream, [pointer] { simt::discard(pointer); });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return simt::allocate(pointer, bytes, simt::Allocation::pinned);
}

cudaError_t cudaFreeHost(void* pointer) {
  return simt::release(pointer, /*on_device=*/false);
}
