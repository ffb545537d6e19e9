#pragma once

#include <algorithm>

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/row_tile.cuh"

namespace covey::cuda {

/// The host's side of a kernel on the float32 screen.
struct TileLaunch {
  TileKind kind{};
  TilePlan plan;
  int threads = 0;
  /// The kernel may take more, up to `shared_limit`.
  SharedLayout shared;
  int shared_limit = 0;

  /// Queues the build of the kernel that `kind` names, with as many blocks as the card holds.
  template <class Kernel, class... Arguments>
  void run(const Device& device, Kernel narrow, Kernel wide, Kernel many_centers,
           const Arguments&... arguments) const {
    Kernel kernel = many_centers;
    if (kind == TileKind::narrow) kernel = narrow;
    if (kind == TileKind::wide) kernel = wide;
    const std::int64_t blocks =
        std::clamp<std::int64_t>(ceil_div(plan.rows.n, std::int64_t{threads} * rows_per_lane(kind)),
                                 1, device.resident_blocks(kernel, threads, shared.bytes()));
    launch(kernel, static_cast<unsigned>(blocks * plan.groups), threads, shared.bytes(),
           device.stream(), plan, arguments...);
  }
};

}  // namespace covey::cuda
