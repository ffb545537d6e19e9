// The whole of the CUDA back end as the host layers see it. It names no CUDA type.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "covey/devices.hpp"
#include "kernels/backend.hpp"

namespace covey {

struct GpuSearch {
  std::vector<Gpu> usable;
  /// Set when there is none.
  std::string why_none;
};

GpuSearch find_gpus();
/// Whether `find_gpus` would list it. This is far quicker.
bool is_usable_gpu(int index);
/// Whether kernels on that usable GPU can read `memory` at full speed.
bool is_on_gpu(const void* memory, int index);

/// What a card's speed is estimated from.
struct CardProperties {
  int compute_capability = 0;
  double multiprocessors = 0;
  double hertz = 0;
  /// The peak of its memory.
  double bytes_a_second = 0;
};

CardProperties card_properties(int index);

/// `options.gpu_index` must be one that `find_gpus` lists. If k-means will follow, `expected_k`
/// lets the rows be made ready for it while they are uploaded.
std::unique_ptr<Backend> make_cuda_backend(const BackendOptions& options,
                                           std::int64_t expected_k = 0);

/// Runs each kernel path that this card supports against known answers.
std::vector<PathCheck> check_gpu(int index);

}  // namespace covey
