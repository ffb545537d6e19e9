#include "kernels/cuda/row_bounds.hpp"

#include <cmath>

#include "kernels/cuda/half_layout.hpp"
#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 256;
/// A warp lists this many rows a lane with one atomic.
constexpr int rows_per_lane = 8;
constexpr int stretch_rows = rows_per_lane * warp_size;
constexpr int sample_rows = 512;
/// Far above what float64 can misjudge of any distance that has a slack.
constexpr float least_slack = 0x1p-20F;

struct Advance {
  std::int64_t n;
  Assign call;
  const std::int32_t* verdicts;
  RowBounds bounds;

  /// What the centres' moves leave of a row's slack, rounded down.
  __device__ __forceinline__ float slack_left(std::int64_t set, std::int64_t row) const {
    const float slack = bounds.slacks[set * n + row];
    const int label = verdicts[set * n + row];
    const float own = bounds.drifts[set * call.centers.shape.k + (slack > 0 ? label : 0)];
    return fmaf(slack, 1 - 0x1p-22F, -(own + bounds.largest_drifts[set]));
  }
};

// A warp takes each centre. Drifts are widened for their own roundings and for underflow.
__global__ void drift_kernel(const __grid_constant__ Advance job, double scale) {
  const auto [sets, k, d] = job.call.centers.shape;
  for_each_in_groups<warp_size>(sets * k, [&, k = k, d = d](bool, std::int64_t center) {
    if (is_idle(job.call, center / k)) return;
    const double* now = job.call.centers.at(0, center);
    double* last = job.bounds.last_centers + center * d;
    double squares = 0;
    for (std::int64_t f = lane_in_warp(); f < d; f += warp_size) {
      const double step = (now[f] - last[f]) * scale;
      squares += step * step;
      if (step != 0) last[f] = now[f];
    }
    const float drift = fmaf(sqrtf(static_cast<float>(sum_lanes(squares))), 1 + 0x1p-10F, 0x1p-60F);
    if (lane_in_warp() != 0) return;
    job.bounds.drifts[center] = drift;
    raise_to(&job.bounds.largest_drifts[center / k], drift);
  });
}

// A block takes each set, and asks for a list if enough of a sample of its rows could be skipped.
__global__ void sample_slacks_kernel(const __grid_constant__ Advance job, int least_skipped) {
  const std::int64_t set = blockIdx.x;
  if (is_idle(job.call, set)) return;
  // Runs of eight rows fill their sectors.
  const std::int64_t row = (threadIdx.x / 8 * 8 * job.n / sample_rows + threadIdx.x % 8) % job.n;
  const int skipped = __syncthreads_count(job.slack_left(set, row) > least_slack ? 1 : 0);
  if (threadIdx.x == 0) job.bounds.is_listed[set] = skipped >= least_skipped ? 1 : 0;
}

// Lists the rows whose slack is used up. blockIdx.y is the set.
// Cost: reads 8 bytes a row and writes 4, and 4 more for a row that is listed.
__global__ void list_pending_kernel(const __grid_constant__ Advance job) {
  const std::int64_t set = blockIdx.y;
  if (job.bounds.is_listed[set] == 0) return;
  for_each_in_groups<warp_size>(ceil_div(job.n, stretch_rows), [&](bool, std::int64_t stretch) {
    const std::int64_t first = stretch * stretch_rows + lane_in_warp();
    float slacks[rows_per_lane];
#pragma unroll
    for (int i = 0; i < rows_per_lane; ++i) {
      const std::int64_t row = first + i * warp_size;
      slacks[i] = row < job.n ? job.slack_left(set, row) : HUGE_VALF;
    }
    unsigned votes[rows_per_lane];
    int count = 0;
#pragma unroll
    for (int i = 0; i < rows_per_lane; ++i) {
      votes[i] = __ballot_sync(whole_warp, slacks[i] <= least_slack);
      count += __popc(votes[i]);
    }
    int* pending = job.bounds.pending.rows + set * job.n;
    if (count > 0) pending += claim_places(job.bounds.pending.counts + set, count);
#pragma unroll
    for (int i = 0; i < rows_per_lane; ++i) {
      const std::int64_t row = first + i * warp_size;
      if (row < job.n) job.bounds.slacks[set * job.n + row] = slacks[i];
      if (slacks[i] <= least_slack) pending[rank_in(votes[i])] = static_cast<int>(row);
      pending += __popc(votes[i]);
    }
  });
}

/// The share of rows that must be skipped to pay for the list. Work is weighed in bytes, at round
/// rates; a wrong guess costs only time.
double break_even_share(const Shape& shape) {
  constexpr double listing_bytes = 20;
  constexpr double products_a_byte = 100;
  constexpr double scores_a_byte = 2.5;
  const double features = half_steps(shape.d) * step_features;
  const double screening_bytes =
      std::max(2 * features + 16,
               static_cast<double>(shape.k) * (features / products_a_byte + 1 / scores_a_byte));
  return std::max(listing_bytes / screening_bytes, 1.0 / 64);
}

}  // namespace

void advance_bounds(const Device& device, std::int64_t n, const Frame& frame, const Assign& call,
                    const std::int32_t* verdicts, const RowBounds& bounds) {
  const Shape& shape = call.centers.shape;
  const Advance job{n, call, verdicts, bounds};
  launch(drift_kernel, device.blocks_for(shape.centers() * warp_size, threads), threads, 0,
         device.stream(), job, frame.scale * half_scale);
  launch(sample_slacks_kernel, static_cast<unsigned>(shape.sets), sample_rows, 0, device.stream(),
         job, static_cast<int>(break_even_share(shape) * sample_rows));
  const dim3 grid(device.blocks_for(ceil_div(n, rows_per_lane), threads), shape.sets);
  launch(list_pending_kernel, grid, threads, 0, device.stream(), job);
}

}  // namespace covey::cuda
