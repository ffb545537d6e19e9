#include "kernels/cuda/draw.hpp"

#include "kernels/cuda/scan.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/random.hpp"

namespace covey::cuda {
namespace {

constexpr int threads = 256;
/// A stretch is the rows that one warp adds up.
constexpr int stretch_rows = warp_size * warp_size;

struct Costs {
  PlainRows rows;
  Draw call;

  COVEY_HD std::int64_t stretches() const { return ceil_div(rows.n, stretch_rows); }

  /// 0 past the last row.
  __device__ __forceinline__ double cost(std::int64_t set, std::int64_t row) const {
    if (row >= rows.n) return 0;
    return rows.weight(row) * (call.nearest != nullptr ? call.nearest[set * rows.n + row] : 1);
  }

  /// Of 32 rows, `step` apart.
  __device__ __forceinline__ std::int64_t mass(std::int64_t set, std::int64_t first,
                                               std::int64_t step) const {
    const MassScale scale{call.peaks[set]};
    std::int64_t total = 0;
#pragma unroll 8
    for (int i = 0; i < warp_size; ++i) total += scale.mass(cost(set, first + i * step));
    return total;
  }
};

// Raises `peaks` from zero. Costs are not negative, so they are ordered as their bits are.
__global__ void peak_kernel(Costs costs) {
  for (std::int64_t set = blockIdx.y; set < costs.call.sets; set += gridDim.y) {
    double peak = 0;
#pragma unroll 4
    for (std::int64_t row = thread_in_grid(); row < costs.rows.n; row += threads_in_grid()) {
      peak = larger(peak, costs.cost(set, row));
    }
    const auto bits = largest_in_warp(same_bits<unsigned long long>(peak));
    if (lane_in_warp() == 0) {
      atomicMax(reinterpret_cast<unsigned long long*>(&costs.call.peaks[set]), bits);
    }
  }
}

// Fills masses[sets, stretches].
__global__ void stretch_mass_kernel(Costs costs, std::int64_t* masses) {
  const std::int64_t stretches = costs.stretches();
  for_each_in_groups<warp_size>(costs.call.sets * stretches, [&](bool, std::int64_t i) {
    const std::int64_t first = i % stretches * stretch_rows + lane_in_warp();
    const std::int64_t mass = sum_lanes(costs.mass(i / stretches, first, warp_size));
    if (lane_in_warp() == 0) masses[i] = mass;
  });
}

/// The first lane at which the running total of `mass` exceeds `left`, which is then reduced by
/// the lanes before it.
__device__ __forceinline__ int find_lane(std::int64_t mass, std::int64_t& left) {
  std::int64_t running = mass;
  for (int apart = 1; apart < warp_size; apart *= 2) {
    const std::int64_t below = __shfl_up_sync(whole_warp, running, apart);
    if (lane_in_warp() >= apart) running += below;
  }
  const int lane = __ffs(static_cast<int>(__ballot_sync(whole_warp, running > left))) - 1;
  left -= __shfl_sync(whole_warp, running - mass, lane);
  return lane;
}

// A warp makes each draw: it finds the stretch, then 32 rows in it, then the row.
__global__ void pick_kernel(Costs costs, const std::int64_t* totals) {
  const Draw& call = costs.call;
  const std::int64_t stretches = costs.stretches();
  for_each_in_groups<warp_size>(call.sets * call.count, [&](bool, std::int64_t i) {
    const std::int64_t set = i / call.count;
    const auto mass_before = [&](std::int64_t stretch) {
      return stretch > 0 ? totals[set * stretches + stretch - 1] : 0;
    };
    std::int64_t row = -1;
    if (const std::int64_t total = mass_before(stretches); total > 0) {
      std::int64_t left = pick_below(call.bits[i], total);
      std::int64_t low = 0;
      for (std::int64_t high = stretches; high - low > 1;) {
        const std::int64_t middle = (low + high) / 2;
        if (mass_before(middle) <= left) {
          low = middle;
        } else {
          high = middle;
        }
      }
      left -= mass_before(low);
      row = low * stretch_rows;
      const int part = find_lane(costs.mass(set, row + lane_in_warp() * warp_size, 1), left);
      row += part * warp_size;
      row +=
          find_lane(MassScale{call.peaks[set]}.mass(costs.cost(set, row + lane_in_warp())), left);
    }
    if (lane_in_warp() == 0) call.drawn[i] = row;
  });
}

}  // namespace

void RowDrawer::reserve(std::int64_t sets) {
  totals_.reserve(device_, sets * ceil_div(rows_.n, stretch_rows));
}

void RowDrawer::draw(const Draw& call) {
  const Costs costs{.rows = rows_, .call = call};
  const std::int64_t stretches = call.sets * costs.stretches();
  reserve(call.sets);
  cudaStream_t stream = device_.stream();

  device_.fill(call.peaks, 0, 8 * call.sets);
  const dim3 grid(device_.blocks_for(rows_.n / 8, threads), std::min(call.sets, max_grid_y));
  launch(peak_kernel, grid, threads, 0, stream, costs);
  launch(stretch_mass_kernel, device_.blocks_for(stretches * warp_size, threads), threads, 0,
         stream, costs, totals_.data());
  running_totals(totals_.data(), call.sets, costs.stretches(), stream);
  launch(pick_kernel, device_.blocks_for(call.sets * call.count * warp_size, threads), threads, 0,
         stream, costs, totals_.data());
}

}  // namespace covey::cuda
