#include "kernels/cuda/replay.hpp"

#include <memory>
#include <type_traits>

#include "kernels/cuda/launch.cuh"

namespace covey::cuda {
namespace {

using Graph = std::shared_ptr<std::remove_pointer_t<cudaGraph_t>>;

constexpr const char* recording = "recording a graph";

/// Null if the capture broke.
Graph end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) return {graph, cudaGraphDestroy};
  cudaGetLastError();
  return nullptr;
}

Graph capture(cudaStream_t stream, const std::function<void()>& work) {
  // Other threads may go on allocating and waiting meanwhile.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), recording);
  try {
    work();
  } catch (...) {
    end_capture(stream);
    throw;
  }
  return end_capture(stream);
}

}  // namespace

std::function<void()> record_graph(cudaStream_t stream, const std::function<void()>& work) {
  try {
    const Graph graph = capture(stream, work);
    if (!graph) return {};
    cudaGraphExec_t made = nullptr;
    check(cudaGraphInstantiate(&made, graph.get(), 0), recording);
    const std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>> replay{made,
                                                                         cudaGraphExecDestroy};
    return [replay, stream] { check(cudaGraphLaunch(replay.get(), stream), "replaying a graph"); };
  } catch (const ResourceError&) {
    // Nothing has run. If the card is at fault, the next call will say so.
    return {};
  }
}

}  // namespace covey::cuda
