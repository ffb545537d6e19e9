// Streams, events and capture. Work runs as late as CUDA's rules allow.
#include "tests/simt/model/streams.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "tests/simt/model/graphs.hpp"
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

/// A place in a capture: what comes next follows the nodes `last`.
struct CaptureMark {
  std::shared_ptr<Capture> capture;
  Capture::Dependencies last;

  bool is_open() const { return capture != nullptr && !capture->has_ended; }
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
  simt::CaptureMark captured;
};

struct CUevent_st {
  simt::Mark mark;
  simt::CaptureMark captured;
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

cudaError_t break_capture(const CaptureMark& mark, cudaError_t error) {
  mark.capture->is_broken = true;
  return refuse(error);
}

cudaError_t add_node(CaptureMark& mark, std::function<void()> run) {
  if (mark.capture->is_broken) return refuse(cudaErrorStreamCaptureInvalidated);
  if (!run) return cudaSuccess;
  mark.capture->nodes.push_back({mark.last, std::move(run)});
  mark.last = {mark.capture->nodes.size() - 1};
  return cudaSuccess;
}

cudaError_t push(const Stream& stream, Work work) {
  if (stream->captured.is_open()) {
    if (work.after.empty()) return add_node(stream->captured, std::move(work.run));
    return break_capture(stream->captured, cudaErrorStreamCaptureIsolation);
  }
  for (const Stream& other : streams()) {
    const bool take_turns = other->device == stream->device && other->is_blocking &&
                            stream->is_blocking && other->is_default != stream->is_default;
    if (!take_turns) continue;
    if (other->captured.is_open()) {
      return break_capture(other->captured, cudaErrorStreamCaptureImplicit);
    }
    if (!other->queued.empty()) work.after.push_back(end_of(other));
  }
  stream->queued.push_back(std::move(work));
  return cudaSuccess;
}

/// Makes `stream` a branch of the event's capture, or joins that branch to it.
cudaError_t wait_in_capture(CaptureMark& stream, const CaptureMark& event) {
  if (!stream.is_open()) stream = {.capture = event.capture};
  if (stream.capture != event.capture)
    return break_capture(stream, cudaErrorStreamCaptureIsolation);
  stream.last.insert(stream.last.end(), event.last.begin(), event.last.end());
  return cudaSuccess;
}

/// The host cannot wait for captured work, or ask about it.
template <auto Ask>
cudaError_t ask_of_stream(cudaStream_t handle) {
  const auto lock = lock_runtime();
  const Stream stream = find_stream(handle);
  if (stream->captured.is_open()) {
    return break_capture(stream->captured, cudaErrorStreamCaptureUnsupported);
  }
  return Ask(stream);
}

template <auto Ask>
cudaError_t ask_of_event(cudaEvent_t event) {
  const auto lock = lock_runtime();
  if (event->captured.is_open()) return break_capture(event->captured, cudaErrorCapturedEvent);
  return Ask(event->mark);
}

cudaError_t wait_for(const Mark& mark) {
  if (mark.stream != nullptr) ++state().counters.host_waits;
  reach(mark);
  return cudaSuccess;
}

/// Each query does one piece of work, so that polling ends.
cudaError_t poll(const Mark& mark) {
  if (is_reached(mark)) return cudaSuccess;
  reach({mark.stream, mark.stream->done + 1});
  return cudaErrorNotReady;
}

cudaError_t wait_for_end(const Stream& stream) {
  // The empty work waits for the streams that this one takes turns with.
  if (const cudaError_t error = push(stream, {})) return error;
  return wait_for(end_of(stream));
}

cudaError_t poll_end(const Stream& stream) {
  return poll(end_of(stream));
}

}  // namespace

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  const auto lock = lock_runtime();
  return push(find_stream(stream), {.run = std::move(work)});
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

bool is_capturing(cudaStream_t stream) {
  return find_stream(stream)->captured.is_open();
}

cudaError_t forbid_during_capture() {
  cudaError_t error = cudaSuccess;
  for (const Stream& stream : streams()) {
    const CaptureMark& mark = stream->captured;
    if (!mark.is_open() || mark.capture->mode == cudaStreamCaptureModeRelaxed) continue;
    if (mark.capture->mode == cudaStreamCaptureModeGlobal ||
        mark.capture->thread == std::this_thread::get_id()) {
      error = break_capture(mark, cudaErrorStreamCaptureUnsupported);
    }
  }
  return error;
}

}  // namespace simt

cudaError_t cudaDeviceSynchronize() {
  const auto lock = simt::lock_runtime();
  for (const simt::Stream& stream : simt::streams()) {
    if (stream->captured.is_open()) return cudaStreamSynchronize(stream.get());  // refused
  }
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
  return simt::ask_of_stream<simt::wait_for_end>(stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return simt::ask_of_stream<simt::poll_end>(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = simt::lock_runtime();
  const simt::Stream found = simt::find_stream(stream);
  if (event->captured.is_open()) return simt::wait_in_capture(found->captured, event->captured);
  return simt::push(found, {.after = {event->mark}});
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
  const simt::Stream found = simt::find_stream(stream);
  if (const cudaError_t error = simt::push(found, {})) return error;
  *event = {simt::end_of(found), found->captured};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return simt::ask_of_event<simt::wait_for>(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return simt::ask_of_event<simt::poll>(event);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  if (stream == nullptr) return simt::refuse(cudaErrorStreamCaptureUnsupported);
  const auto lock = simt::lock_runtime();
  simt::CaptureMark& mark = simt::find_stream(stream)->captured;
  if (mark.is_open()) return simt::refuse(cudaErrorIllegalState);
  mark = {std::make_shared<simt::Capture>(simt::Capture{.origin = stream, .mode = mode})};
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const auto lock = simt::lock_runtime();
  const simt::CaptureMark& mark = simt::find_stream(stream)->captured;
  *status = cudaStreamCaptureStatusNone;
  if (mark.is_open()) {
    *status = mark.capture->is_broken ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
  }
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const auto lock = simt::lock_runtime();
  const simt::CaptureMark& mark = simt::find_stream(stream)->captured;
  *graph = nullptr;
  if (!mark.is_open()) return simt::refuse(cudaErrorIllegalState);
  if (mark.capture->origin != stream)
    return simt::break_capture(mark, cudaErrorStreamCaptureUnmatched);
  mark.capture->has_ended = true;
  if (mark.capture->is_broken) return simt::refuse(cudaErrorStreamCaptureInvalidated);
  *graph = mark.capture->graph_ending_in(mark.last);
  return *graph != nullptr ? cudaSuccess : simt::refuse(cudaErrorStreamCaptureUnjoined);
}
