// Streams and events. Work runs as late as CUDA's rules allow.
#include "tests/simt/model/streams.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/report.hpp"
#include "tests/simt/model/state.hpp"

namespace simt {
namespace {

using Stream = std::shared_ptr<CUstream_st>;

/// The moment at which a stream has done its first `position` pieces of work.
struct Mark {
  Stream stream;
  std::size_t position = 0;
};

struct Work {
  std::vector<Mark> after;
  std::function<void()> run;
};

}  // namespace
}  // namespace simt

struct CUstream_st {
  int device = 0;
  /// Whether it takes turns with its device's default stream.
  bool is_blocking = true;
  bool is_default = false;
  std::size_t done = 0;
  std::deque<simt::Work> queued;
};

struct CUevent_st {
  simt::Mark mark;
};

namespace simt {
namespace {

/// Never destroyed, so that static objects may use their streams at exit.
std::vector<Stream>& streams() {
  static auto* all = new std::vector<Stream>;
  return *all;
}

Stream find_stream(cudaStream_t handle) {
  for (const Stream& stream : streams()) {
    if (handle != nullptr ? stream.get() == handle
                          : stream->is_default && stream->device == current_device()) {
      return stream;
    }
  }
  if (handle != nullptr) fail("use of a stream that does not exist");
  return streams().emplace_back(new CUstream_st{.device = current_device(), .is_default = true});
}

Mark end_of(const Stream& stream) {
  return {stream, stream->done + stream->queued.size()};
}

bool is_reached(const Mark& mark) {
  return mark.stream == nullptr || mark.stream->done >= mark.position;
}

void reach(const Mark& mark) {
  if (is_reached(mark)) return;
  const OpenDeviceMemory open;
  while (!is_reached(mark)) {
    const Work work = std::move(mark.stream->queued.front());
    mark.stream->queued.pop_front();
    for (const Mark& earlier : work.after) reach(earlier);
    if (work.run) {
      work.run();
      check_allocation_margins();
    }
    ++mark.stream->done;
  }
}

/// Returns the moment at which `work` is done.
Mark push(cudaStream_t handle, Work work) {
  const Stream stream = find_stream(handle);
  for (const Stream& other : streams()) {
    const bool take_turns = other->device == stream->device && other->is_blocking &&
                            stream->is_blocking && other->is_default != stream->is_default;
    if (take_turns && !other->queued.empty()) work.after.push_back(end_of(other));
  }
  stream->queued.push_back(std::move(work));
  return end_of(stream);
}

cudaError_t wait_for(const Mark& mark) {
  ++state().counters.host_waits;
  reach(mark);
  return cudaSuccess;
}

/// Each query does one piece of work, so that polling ends.
cudaError_t poll(const Mark& mark) {
  if (is_reached(mark)) return cudaSuccess;
  reach({mark.stream, mark.stream->done + 1});
  return cudaErrorNotReady;
}

}  // namespace

void enqueue(cudaStream_t stream, std::function<void()> work) {
  const auto lock = lock_runtime();
  push(stream, {.run = std::move(work)});
}

bool finish_all_streams() {
  bool any = false;
  // The newest first, against the order in which a careless program would expect them.
  for (std::size_t i = streams().size(); i-- > 0;) {
    any = any || !streams()[i]->queued.empty();
    reach(end_of(streams()[i]));
  }
  return any;
}

int device_of(cudaStream_t stream) {
  return find_stream(stream)->device;
}

}  // namespace simt

cudaError_t cudaDeviceSynchronize() {
  const auto lock = simt::lock_runtime();
  ++simt::state().counters.host_waits;
  simt::finish_all_streams();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  const auto lock = simt::lock_runtime();
  *stream = new CUstream_st{.device = simt::current_device(),
                            .is_blocking = (flags & cudaStreamNonBlocking) == 0};
  simt::streams().emplace_back(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) return simt::refuse(cudaErrorInvalidResourceHandle);
  const auto lock = simt::lock_runtime();
  const simt::Stream found = simt::find_stream(stream);
  simt::reach(simt::end_of(found));
  std::erase(simt::streams(), found);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = simt::lock_runtime();
  return simt::wait_for(simt::push(stream, {}));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const auto lock = simt::lock_runtime();
  return simt::poll(simt::end_of(simt::find_stream(stream)));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = simt::lock_runtime();
  simt::push(stream, {.after = {event->mark}});
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return simt::refuse(cudaErrorInvalidResourceHandle);
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto lock = simt::lock_runtime();
  event->mark = simt::push(stream, {});
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto lock = simt::lock_runtime();
  return simt::wait_for(event->mark);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto lock = simt::lock_runtime();
  return simt::poll(event->mark);
}
