#include "kernels/cuda/pairwise.hpp"

#include "kernels/cuda/exact.cuh"
#include "kernels/cuda/run_steps.hpp"

namespace covey::cuda {
namespace {

constexpr int threads = 256;

/// Vectors less the frame's origin, and their squared lengths.
struct Centered {
  double* values;
  double* lengths;
  std::int64_t count;
};

__global__ void center_kernel(PlainRows source, std::int64_t first, const double* origin,
                              Centered out) {
  for_each_in_groups<distance_lanes>(out.count, [&](bool active, std::int64_t i) {
    const PlainRow row = source[first + i];
    double length = 0;
    for (int f = lane_in_warp() % distance_lanes; active && f < source.d; f += distance_lanes) {
      const double value = row[f] - origin[f];
      out.values[i * source.d + f] = value;
      length += value * value;
    }
    length = sum_lanes<distance_lanes>(length);
    if (active && lane_in_warp() % distance_lanes == 0) out.lengths[i] = length;
  });
}

// Turns the dot products in `out` into distances. |x|² + |c|² - 2 x.c errs by less than
// (d + 8) 2^-52 (|x|² + |c|²) in any order of summation, centring included; where that could be
// half the tolerance, or anything overflowed or underflowed, the entry is measured directly.
__global__ void finish_kernel(PlainRows rows, std::int64_t first, Centers centers,
                              Centered centered_rows, Centered centered_centers, double* out) {
  const std::int64_t k = centers.shape.k;
  const double trusted = (rows.d + 8) * 0x1p-51 / Pairwise::tolerance;
  for (std::int64_t i = thread_in_grid(); i < centered_rows.count * k; i += threads_in_grid()) {
    const double lengths = centered_rows.lengths[i / k] + centered_centers.lengths[i % k];
    const double distance = lengths - 2 * out[i];
    out[i] = lengths < 0x1p1000 && distance > trusted * lengths + 0x1p-1000
                 ? distance
                 : squared_distance(rows[first + i / k], centers.at(0, i % k), rows.d);
  }
}

}  // namespace

void DistanceMatrix::compute(const Pairwise& call) {
  const PlainRows& rows = rows_.plain();
  const std::int64_t k = call.centers.shape.k;
  constexpr std::int64_t block_values = 1 << 22;
  const std::int64_t block_rows = std::min(ceil_div(block_values, rows.d), call.count);
  const std::int64_t doubles = (block_rows + k) * (rows.d + 1);
  const bool has_room = doubles <= scratch_.size() || device_.has_room(8 * doubles);
  if (rows.d <= narrow_features || call.count == 0 || !has_room || !Blas::is_installed()) {
    const Step direct =
        steps::ExactDistances{rows_.for_steps(), call.centers, call.first, call.count, call.out};
    run_steps(device_, {&direct, 1});
    return;
  }

  if (!blas_) blas_.emplace(device_.stream());
  double* scratch = scratch_.reserve(device_, doubles);
  const auto center = [&](const PlainRows& source, std::int64_t first, std::int64_t count,
                          double* space) {
    const Centered out{.values = space, .lengths = space + count * rows.d, .count = count};
    launch(center_kernel, device_.blocks_for(count * distance_lanes, threads), threads, 0,
           device_.stream(), source, first, rows_.frame().origin, out);
    return out;
  };
  const Centered centers =
      center({.data = call.centers.values, .n = k, .d = rows.d}, 0, k, scratch);
  for (std::int64_t done = 0; done < call.count; done += block_rows) {
    const std::int64_t count = std::min(block_rows, call.count - done);
    const Centered block = center(rows, call.first + done, count, centers.lengths + k);
    double* out = call.out + done * k;
    blas_->multiply({DType::float64, block.values, centers.values, out, static_cast<int>(count),
                     static_cast<int>(k), rows.d});
    launch(finish_kernel, device_.blocks_for(count * k, threads), threads, 0, device_.stream(),
           rows, call.first + done, call.centers, block, centers, out);
  }
}

}  // namespace covey::cuda
