#include "kernels/cuda/half_pack.hpp"

#include <cuda_fp16.h>

#include <cmath>

#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 256;
/// No score of a screened row comes near it.
constexpr float unreachable_bias = 0x1p100F;

/// Rounds one vector, by `Lanes` threads.
template <int Lanes>
class HalfRounder {
 public:
  /// Calls store(quad, halves) for each four features. The whole warp calls it.
  template <class Stored, class Store>
  __device__ __forceinline__ void round(Values<Stored> values, int d, const Frame& frame, int steps,
                                        Store store) {
    using T = typename Values<Stored>::Number;
    const T* origin = frame.origin_as<T>();
    const auto scale = static_cast<T>(frame.scale);
    for (int quad = lane_in_warp() % Lanes; quad < steps * HalfRows::quads_per_step;
         quad += Lanes) {
      unsigned halves[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int f = 4 * quad + i;
        halves[i] = round_one(f < d ? into_frame(values[f], origin[f], scale) * half_scale : 0);
      }
      store(quad, uint2{halves[0] | halves[1] << 16, halves[2] | halves[3] << 16});
    }
    squares_ = sum_lanes<Lanes>(squares_);
    residuals_ = sum_lanes<Lanes>(residuals_);
  }

  __device__ __forceinline__ float squared_length() const { return squares_; }

  /// Widened for the roundings of `into_frame` and of the sums, and for their underflow.
  __device__ __forceinline__ Norms norms() const {
    constexpr float widen = 1 + 0x1p-9F;
    const float length = fmaf(sqrtf(squares_), widen, 0x1p-20F);
    return {length, fmaf(sqrtf(residuals_), widen, length * 0x1p-22F)};
  }

 private:
  __device__ __forceinline__ unsigned round_one(float value) {
    const float size = fabsf(value);
    const __half rounded =
        __float2half_rn(size >= least_half && size < max_half_length ? value : 0);
    const float residual = value - __half2float(rounded);
    squares_ = fmaf(value, value, squares_);
    residuals_ = fmaf(residual, residual, residuals_);
    return __half_as_ushort(rounded);
  }

  float squares_ = 0;
  float residuals_ = 0;
};

__global__ void pack_half_rows_kernel(PlainRows rows, Frame frame, HalfRows out) {
  constexpr int lanes = HalfRows::quads_per_step;
  for_each_in_groups<lanes>(rows.n, [&](bool active, std::int64_t row) {
    const auto store = [&](int quad, uint2 halves) {
      if (active) out.row(row)[quad] = halves;
    };
    HalfRounder<lanes> rounder;
    rows[row].visit([&](auto values) { rounder.round(values, rows.d, frame, out.steps, store); });
    if (active && lane_in_warp() % lanes == 0) out.norms[row] = rounder.norms();
  });
}

// A warp takes each centre.
__global__ void pack_half_centers_kernel(Centers centers, Frame frame, int steps, HalfCenters out) {
  const Shape& shape = centers.shape;
  for_each_in_groups<warp_size>(shape.sets * out.padded_k, [&](bool, std::int64_t i) {
    const std::int64_t set = i / out.padded_k;
    const std::int64_t center = i % out.padded_k;
    const bool exists = center < shape.k;
    auto* piece =
        reinterpret_cast<unsigned*>(out.values + i / group_centers * steps * step_vectors +
                                    i % group_centers / piece_centers * piece_vectors);
    // Matrices 0 and 1 of a step hold the piece's first eight centres, 2 and 3 the others.
    unsigned* place = piece + i % piece_centers / 8 * 64 + i % 8 * 4;
    HalfRounder<warp_size> rounder;
    rounder.round(Values<double>{centers.at(set, exists ? center : 0)},
                  exists ? static_cast<int>(shape.d) : 0, frame, steps,
                  [&](int quad, uint2 halves) {
                    constexpr unsigned signs = 0x80008000U;
                    unsigned* word = place + quad / 4 * step_vectors * 4 + quad % 4;
                    word[0] = halves.x ^ signs;
                    word[32] = halves.y ^ signs;
                  });
    if (lane_in_warp() != 0) return;
    const Norms norms = rounder.norms();
    const bool is_near = exists && norms.length < max_half_length;
    out.biases[i] = is_near ? rounder.squared_length() / 2 : unreachable_bias;
    out.lengths[i] = exists ? norms.length : HUGE_VALF;
    if (!exists) return;
    raise_to(&out.largest[set].length, norms.length);
    if (is_near) raise_to(&out.largest[set].residual, norms.residual);
  });
}

}  // namespace

void pack_half_rows(const Device& device, const PlainRows& rows, const Frame& frame,
                    const HalfRows& out) {
  launch(pack_half_rows_kernel, device.blocks_for(rows.n * HalfRows::quads_per_step, threads),
         threads, 0, device.stream(), rows, frame, out);
}

void pack_half_centers(const Device& device, const Centers& centers, const Frame& frame, int steps,
                       const HalfCenters& out) {
  launch(pack_half_centers_kernel,
         device.blocks_for(centers.shape.sets * out.padded_k * warp_size, threads), threads, 0,
         device.stream(), centers, frame, steps, out);
}

}  // namespace covey::cuda
