// The runtime's copies and fills.
#include <cstring>
#include <vector>

#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"
#include "tests/simt/model/streams.hpp"

namespace {

enum class Place : std::uint8_t { pageable, pinned, device };

/// Fails if the range starts in an allocation and leaves it.
Place place_of(const void* start, std::size_t pitch, std::size_t width, std::size_t height) {
  if (simt::allocation_near(start) == nullptr) return Place::pageable;
  const auto& allocation = simt::allocation_holding(start, pitch * (height - 1) + width, "copy");
  return allocation.device == simt::Allocation::pinned ? Place::pinned : Place::device;
}

cudaMemcpyKind kind_of(Place from, Place to) {
  if (from == Place::device) {
    return to == Place::device ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  }
  return to == Place::device ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

void copy_rows(void* target, std::size_t target_pitch, const void* source, std::size_t source_pitch,
               std::size_t width, std::size_t height) {
  for (std::size_t row = 0; row < height; ++row) {
    std::memcpy(static_cast<char*>(target) + row * target_pitch,
                static_cast<const char*>(source) + row * source_pitch, width);
  }
}

}  // namespace

cudaError_t cudaMemcpy2DAsync(void* target, std::size_t target_pitch, const void* source,
                              std::size_t source_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  if (width == 0 || height == 0) return cudaSuccess;
  if (width > target_pitch || width > source_pitch) return simt::refuse(cudaErrorInvalidValue);
  const auto lock = simt::lock_runtime();
  const Place from = place_of(source, source_pitch, width, height);
  const Place to = place_of(target, target_pitch, width, height);
  if (kind != cudaMemcpyDefault && kind != kind_of(from, to)) {
    simt::fail("the direction of a copy does not match its pointers");
  }
  simt::Counters& counters = simt::state().counters;
  const auto bytes = static_cast<std::int64_t>(width * height);
  if (kind_of(from, to) == cudaMemcpyHostToDevice) counters.bytes_to_device += bytes;
  if (kind_of(from, to) == cudaMemcpyDeviceToHost) counters.bytes_to_host += bytes;
  // A graph keeps the address, and reads it at each replay.
  if (from != Place::pageable || simt::is_capturing(stream)) {
    return simt::enqueue(
        stream, [=] { copy_rows(target, target_pitch, source, source_pitch, width, height); });
  }
  // The driver stages pageable memory before it returns.
  std::vector<char> staged(width * height);
  copy_rows(staged.data(), width, source, source_pitch, width, height);
  return simt::enqueue(stream, [=, staged = std::move(staged)] {
    copy_rows(target, target_pitch, staged.data(), width, width, height);
  });
}

cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t width, std::size_t height,
                         cudaMemcpyKind kind) {
  const cudaError_t error =
      cudaMemcpy2DAsync(target, target_pitch, source, source_pitch, width, height, kind);
  // A copy within the device does not wait.
  if (error != cudaSuccess || kind == cudaMemcpyDeviceToDevice) return error;
  return cudaStreamSynchronize(nullptr);
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(target, bytes, source, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(target, bytes, source, bytes, bytes, 1, kind);
}

cudaError_t cudaMemset2DAsync(void* target, std::size_t pitch, int byte, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  if (width == 0 || height == 0) return cudaSuccess;
  if (width > pitch) return simt::refuse(cudaErrorInvalidValue);
  const auto lock = simt::lock_runtime();
  simt::allocation_holding(target, pitch * (height - 1) + width, "fill");
  return simt::enqueue(stream, [=] {
    for (std::size_t row = 0; row < height; ++row) {
      std::memset(static_cast<char*>(target) + row * pitch, byte, width);
    }
  });
}

cudaError_t cudaMemsetAsync(void* target, int byte, std::size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(target, bytes, byte, bytes, 1, stream);
}

cudaError_t cudaMemset(void* target, int byte, std::size_t bytes) {
  return cudaMemsetAsync(target, byte, bytes);
}
