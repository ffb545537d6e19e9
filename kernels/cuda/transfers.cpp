#include "kernels/cuda/transfers.hpp"

#include <array>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <vector>

#include "kernels/steps/matrix_steps.hpp"
#include "kernels/threads.hpp"

namespace covey::cuda {
namespace {

constexpr std::int64_t piece_bytes = 8 << 20;
constexpr std::int64_t thread_bytes = 256 << 10;

/// Pinning takes milliseconds, so the process keeps its buffers, until it ends.
std::shared_ptr<std::byte> borrow_pinned() {
  struct Spares {
    std::mutex mutex;
    std::vector<std::byte*> buffers;
  };
  static auto* const spares = new Spares;
  std::byte* buffer = nullptr;
  if (const std::scoped_lock lock{spares->mutex}; spares->buffers.empty()) {
    check(cudaMallocHost(&buffer, piece_bytes), "pinning host memory");
  } else {
    buffer = spares->buffers.back();
    spares->buffers.pop_back();
  }
  return {buffer, [](std::byte* used) {
            const std::scoped_lock lock{spares->mutex};
            spares->buffers.push_back(used);
          }};
}

/// A pinned buffer, and the copy that last used it.
class Stage {
 public:
  Stage() {
    check(cudaEventCreateWithFlags(&copied_, cudaEventDisableTiming), "creating an event");
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    cudaEventSynchronize(copied_);
    cudaEventDestroy(copied_);
  }

  /// Waits until the host may use the buffer.
  std::byte* buffer() const {
    check(cudaEventSynchronize(copied_), "copying to or from the GPU");
    return buffer_.get();
  }

  void copy(const Device& device, void* target, const void* source, std::int64_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, device.stream()),
          "copying to or from the GPU");
    check(cudaEventRecord(copied_, device.stream()), "copying to or from the GPU");
  }

 private:
  std::shared_ptr<std::byte> buffer_ = borrow_pinned();
  cudaEvent_t copied_ = nullptr;
};

bool is_pageable(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "looking up a pointer");
  return attributes.type == cudaMemoryTypeUnregistered;
}

/// fill(place, offset, bytes) writes that part of the whole to `place`.
template <class Fill>
void upload_in_pieces(const Device& device, void* target, std::int64_t bytes, Fill fill) {
  const Threads threads{device.host_threads()};
  std::array<Stage, 2> stages;
  for (std::int64_t first = 0; first < bytes; first += piece_bytes) {
    Stage& stage = stages.at(first / piece_bytes % 2);
    std::byte* buffer = stage.buffer();
    const std::int64_t count = std::min(piece_bytes, bytes - first);
    threads.for_ranges(count, thread_bytes, [&](std::int64_t begin, std::int64_t end, int) {
      fill(buffer + begin, first + begin, end - begin);
    });
    stage.copy(device, static_cast<std::byte*>(target) + first, buffer, count);
  }
}

void download_in_pieces(const Device& device, std::byte* target, const std::byte* source,
                        std::int64_t bytes) {
  const Threads threads{device.host_threads()};
  std::array<Stage, 2> stages;
  const auto stage_at = [&](std::int64_t first) -> Stage& {
    return stages.at(first / piece_bytes % 2);
  };
  const auto count_at = [&](std::int64_t first) { return std::min(piece_bytes, bytes - first); };
  const auto start = [&](std::int64_t first) {
    stage_at(first).copy(device, stage_at(first).buffer(), source + first, count_at(first));
  };
  start(0);
  for (std::int64_t first = 0; first < bytes; first += piece_bytes) {
    if (first + piece_bytes < bytes) start(first + piece_bytes);
    const std::byte* buffer = stage_at(first).buffer();
    threads.for_ranges(count_at(first), thread_bytes,
                       [&](std::int64_t begin, std::int64_t end, int) {
                         std::memcpy(target + first + begin, buffer + begin, end - begin);
                       });
  }
}

}  // namespace

void upload(const Device& device, void* target, const void* source, std::int64_t bytes) {
  if (bytes == 0) return;
  const bool pageable = is_pageable(source);
  if (pageable && bytes > piece_bytes) {
    upload_in_pieces(device, target, bytes,
                     [&](void* place, std::int64_t offset, std::int64_t count) {
                       std::memcpy(place, static_cast<const std::byte*>(source) + offset, count);
                     });
    return;
  }
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, device.stream()),
        "copying to the GPU");
  // The driver has read pageable memory by now, but no other kind.
  if (!pageable) check(cudaStreamSynchronize(device.stream()), "copying to the GPU");
}

void upload_stored(const Device& device, void* target, const Rows& rows) {
  const std::int64_t size = size_of(rows.storage());
  if (rows.is_row_major()) {
    upload(device, target, rows.data, rows.n * rows.d * size);
    return;
  }
  upload_in_pieces(device, target, rows.n * rows.d * size,
                   [&](void* place, std::int64_t offset, std::int64_t bytes) {
                     const steps::PackRows pack{rows.unscaled(), place};
                     std::int64_t row = offset / size / rows.d;
                     std::int64_t feature = offset / size % rows.d;
                     for (std::int64_t i = 0, count = bytes / size; i < count; ++i) {
                       pack.write(row, feature, i);
                       if (++feature < rows.d) continue;
                       feature = 0;
                       ++row;
                     }
                   });
}

void download(const Device& device, void* target, const void* source, std::int64_t bytes) {
  if (bytes > piece_bytes && is_pageable(target)) {
    download_in_pieces(device, static_cast<std::byte*>(target),
                       static_cast<const std::byte*>(source), bytes);
  } else if (bytes > 0) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToHost, device.stream()),
          "copying from the GPU");
    check(cudaStreamSynchronize(device.stream()), "running kernels");
  }
}

}  // namespace covey::cuda
