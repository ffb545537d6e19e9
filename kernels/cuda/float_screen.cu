#include "kernels/cuda/float_screen.hpp"

#include "kernels/cuda/tile_launch.cuh"

namespace covey::cuda {
namespace {

constexpr std::int64_t max_shared_center_bytes = 16 << 10;

bool fits_shared_memory(const Shape& shape) {
  return packed_floats(shape) * 4 <= max_shared_center_bytes;
}

__global__ void pack_centers_kernel(Centers centers, Frame frame, float* packed) {
  const std::int64_t floats = packed_floats(centers.shape);
  for (std::int64_t i = thread_in_grid(); i < centers.shape.sets * floats; i += threads_in_grid()) {
    packed[i] = packed_value(centers, frame, i / floats, i % floats);
  }
}

}  // namespace

void FloatScreen::reserve(const Shape& shape) {
  if (!fits_shared_memory(shape)) packed_.reserve(device_, shape.sets * packed_floats(shape));
}

TileLaunch FloatScreen::prepare(const Centers& centers, std::int64_t bytes_per_set,
                                const RowList& only) {
  const Shape& shape = centers.shape;
  const int d = rows_.plain().d;
  TileLaunch tiles{.kind = d <= narrow_features ? TileKind::narrow : TileKind::wide,
                   .plan = {.rows = rows_.plain(),
                            .frame = rows_.frame(),
                            .centers = centers,
                            .only = only,
                            .stride = std::min(d, tile_window) | 1,
                            .reciprocal = static_cast<int>(ceil_div(1 << 16, d))}};
  TilePlan& plan = tiles.plan;
  std::int64_t center_bytes = packed_floats(shape) * 4;
  if (!fits_shared_memory(shape)) {
    reserve(shape);
    launch(pack_centers_kernel,
           device_.blocks_for(shape.sets * packed_floats(shape), max_tile_threads),
           max_tile_threads, 0, device_.stream(), centers, plan.frame, packed_.data());
    tiles.kind = TileKind::many_centers;
    plan.packed = packed_.data();
    center_bytes = 0;
  }

  // Two blocks share a multiprocessor if the card has the shared memory for it.
  constexpr int least_limit = 64 << 10;
  tiles.shared_limit = std::min(device_.max_shared_bytes(),
                                std::max(device_.max_shared_bytes() / 2 - 1024, least_limit));
  const std::int64_t tile_rows = std::int64_t{rows_per_lane(tiles.kind)} * warp_size;
  const std::int64_t tile_bytes = tile_rows * plan.stride * 4;
  const std::int64_t queue_bytes = std::int64_t{queue_items(tiles.kind)} * 16;
  const std::int64_t tile_count = std::max<std::int64_t>(ceil_div(plan.rows.n, tile_rows), 1);
  const std::int64_t busy_warps = std::int64_t{16} * device_.multiprocessors();
  int warps = max_tile_threads / warp_size;
  if (tile_count * shape.sets < busy_warps ||
      warps * (tile_bytes + queue_bytes) > tiles.shared_limit * 2 / 3) {
    warps /= 2;
  }
  tiles.threads = warps * warp_size;
  plan.origin_offset = tiles.shared.take(std::int64_t{tile_window} * 8);
  plan.tiles_offset = tiles.shared.take(warps * tile_bytes);
  plan.queues_offset = tiles.shared.take(warps * queue_bytes);

  // A block reads its rows once for as many sets as fit, unless that leaves the card short of work.
  const std::int64_t fitting =
      (tiles.shared_limit - tiles.shared.bytes() - 64) / (center_bytes + bytes_per_set);
  const std::int64_t affordable = only.rows != nullptr ? 1 : tile_count * shape.sets / busy_warps;
  const std::int64_t groups =
      ceil_div(shape.sets, std::max<std::int64_t>(std::min(fitting, affordable), 1));
  plan.sets_per_group = static_cast<int>(ceil_div(shape.sets, groups));
  plan.groups = static_cast<int>(ceil_div(shape.sets, plan.sets_per_group));
  plan.centers_offset = tiles.shared.take(plan.sets_per_group * center_bytes);
  return tiles;
}

}  // namespace covey::cuda
