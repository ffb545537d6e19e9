#include "tests/simt/model/graphs.hpp"

#include <algorithm>
#include <memory>

#include "tests/simt/model/state.hpp"

namespace {

using Sequence = std::vector<std::function<void()>>;

}  // namespace

struct CUgraph_st {
  Sequence work;
};

struct CUgraphExec_st {
  /// Shared with the launches still queued, which outlive its destruction.
  std::shared_ptr<const Sequence> work;
};

/// Branches run newest first, so that a missing dependency between them shows.
cudaGraph_t simt::Capture::graph_ending_in(const Dependencies& last) const {
  Sequence work;
  std::vector<bool> placed(nodes.size());
  const auto is_placed = [&](std::size_t node) -> bool { return placed[node]; };
  Dependencies path = last;
  std::ranges::sort(path);
  while (!path.empty()) {
    const std::size_t node = path.back();
    Dependencies missing = nodes[node].after;
    std::erase_if(missing, is_placed);
    if (!missing.empty()) {
      path.push_back(std::ranges::max(missing));
      continue;
    }
    if (!placed[node] && nodes[node].run) work.push_back(nodes[node].run);
    placed[node] = true;
    path.pop_back();
  }
  const bool is_joined = std::find(placed.begin(), placed.end(), false) == placed.end();
  return is_joined ? new CUgraph_st{std::move(work)} : nullptr;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  if (graph == nullptr) return simt::refuse(cudaErrorInvalidValue);
  *executable = new CUgraphExec_st{std::make_shared<const Sequence>(graph->work)};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  if (executable == nullptr) return simt::refuse(cudaErrorInvalidValue);
  const auto lock = simt::lock_runtime();
  ++simt::state().counters.graph_launches;
  return simt::enqueue(stream, [work = executable->work] {
    for (const auto& run : *work) run();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (graph == nullptr) return simt::refuse(cudaErrorInvalidValue);
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  if (executable == nullptr) return simt::refuse(cudaErrorInvalidValue);
  delete executable;
  return cudaSuccess;
}
