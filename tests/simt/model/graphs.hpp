// Captured work and its replay.
#pragma once

#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "tests/simt/device/runtime_api.hpp"

namespace simt {

/// Work that a stream took down instead of running it.
struct Capture {
  /// Indices of earlier nodes.
  using Dependencies = std::vector<std::size_t>;

  struct Node {
    Dependencies after;
    std::function<void()> run;
  };

  std::vector<Node> nodes;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  bool is_broken = false;
  bool has_ended = false;

  /// The graph that ends in `last`, or null if some node does not lead there.
  cudaGraph_t graph_ending_in(const Dependencies& last) const;
};

}  // namespace simt
