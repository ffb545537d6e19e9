// The CUDA back end with its screen chosen by hand, for checks and tests.
#pragma once

#include <cstdint>
#include <memory>

#include "kernels/backend.hpp"

namespace covey::cuda {

enum class Screen : std::uint8_t {
  automatic,
  float32,
  /// Wherever it is possible, with bounds, and without its check on first use.
  tensor,
  unbounded_tensor,
  /// As `tensor`, but by mma.sync alone, or by wgmma with both warpgroups of a block at work.
  warp_tensor,
  warpgroup_tensor,
};

std::unique_ptr<Backend> make_backend(const BackendOptions& options, Screen screen,
                                      std::int64_t expected_k = 0);

}  // namespace covey::cuda
