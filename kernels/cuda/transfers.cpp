#include "kernels/cuda/transfers.hpp"

#include <array>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <vector>

#include "kernels/cuda/streams.hpp"
#include "kernels/steps/matrix_steps.hpp"
#include "kernels/threads.hpp"

namespace covey::cuda {
namespace {

constexpr std::int64_t piece_bytes = 8 << 20;
/// Stretches of this many rows stay aligned for vector loads.
constexpr std::int64_t stretch_multiple = 16;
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

  void copy(cudaStream_t stream, void* target, const void* source, std::int64_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream),
          "copying to or from the GPU");
    check(cudaEventRecord(copied_, stream), "copying to or from the GPU");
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

/// Told how many bytes the work that is queued next will find on the card.
using Arrived = std::function<void(std::int64_t bytes)>;

/// send(stream, offset, bytes) queues the copy of a piece. That stream is not the device's own,
/// where kernels can meanwhile work on the pieces before. Returns once all have arrived.
template <class Send>
void send_pieces(const Device& device, std::int64_t bytes, Send send, const Arrived& arrived) {
  const SharedStream copies = make_stream();
  follow(copies.get(), device.stream());
  for (std::int64_t first = 0; first < bytes; first += piece_bytes) {
    const std::int64_t count = std::min(piece_bytes, bytes - first);
    send(copies.get(), first, count);
    follow(device.stream(), copies.get());
    if (arrived) arrived(first + count);
  }
}

/// fill(place, offset, bytes) writes that part of the whole to `place`.
template <class Fill>
void upload_staged(const Device& device, std::byte* target, std::int64_t bytes, Fill fill,
                   const Arrived& arrived) {
  const Threads threads{device.host_threads()};
  std::array<Stage, 2> stages;
  const auto send = [&](cudaStream_t stream, std::int64_t first, std::int64_t count) {
    Stage& stage = stages.at(first / piece_bytes % 2);
    std::byte* buffer = stage.buffer();
    threads.for_ranges(count, thread_bytes, [&](std::int64_t begin, std::int64_t end, int) {
      fill(buffer + begin, first + begin, end - begin);
    });
    stage.copy(stream, target + first, buffer, count);
  };
  send_pieces(device, bytes, send, arrived);
}

void upload_bytes(const Device& device, std::byte* target, const std::byte* source,
                  std::int64_t bytes, const Arrived& arrived) {
  if (bytes == 0) return;
  const auto send = [&](cudaStream_t stream, std::int64_t first, std::int64_t count) {
    check(cudaMemcpyAsync(target + first, source + first, count, cudaMemcpyDefault, stream),
          "copying to the GPU");
  };
  const auto fill = [&](void* place, std::int64_t offset, std::int64_t count) {
    std::memcpy(place, source + offset, count);
  };
  // The driver reads pageable memory before it returns, but no other kind.
  if (!is_pageable(source)) {
    send_pieces(device, bytes, send, arrived);
  } else if (bytes > piece_bytes) {
    upload_staged(device, target, bytes, fill, arrived);
  } else {
    send(device.stream(), 0, bytes);
    if (arrived) arrived(bytes);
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
    stage_at(first).copy(device.stream(), stage_at(first).buffer(), source + first,
                         count_at(first));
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
  upload_bytes(device, static_cast<std::byte*>(target), static_cast<const std::byte*>(source),
               bytes, {});
}

void upload_stored(const Device& device, void* target, const Rows& rows, const RowsReady& ready) {
  const std::int64_t size = size_of(rows.storage());
  const std::int64_t bytes = rows.n * rows.d * size;
  const Arrived arrived = [&](std::int64_t sent) {
    ready(sent == bytes ? rows.n : sent / (rows.d * size) / stretch_multiple * stretch_multiple);
  };
  if (rows.is_row_major()) {
    upload_bytes(device, static_cast<std::byte*>(target), static_cast<const std::byte*>(rows.data),
                 bytes, arrived);
    return;
  }
  const auto fill = [&](void* place, std::int64_t offset, std::int64_t piece) {
    const steps::PackRows pack{rows.unscaled(), place};
    std::int64_t row = offset / size / rows.d;
    std::int64_t feature = offset / size % rows.d;
    for (std::int64_t i = 0, count = piece / size; i < count; ++i) {
      pack.write(row, feature, i);
      if (++feature < rows.d) continue;
      feature = 0;
      ++row;
    }
  };
  upload_staged(device, static_cast<std::byte*>(target), bytes, fill, arrived);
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
