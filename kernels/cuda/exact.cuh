// The float64 arithmetic that decides what the screens leave open.
#pragma once

#include <climits>
#include <cmath>

#include "kernels/cuda/plain_rows.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/steps/distance.hpp"

namespace covey::cuda {

/// `squared_distance`, by each `Lanes` neighbouring threads. The whole warp calls it; a group that
/// has nothing to measure passes a `d` of 0.
template <int Lanes>
__device__ __forceinline__ double exact_distance(PlainRow row, const double* center, int d) {
  if constexpr (Lanes == 1) {
    // The hint lets the compiler drop the loop over further groups of eight.
    return row.visit(
        [&](auto values) { return squared_distance(values, center, smaller(d, narrow_features)); });
  } else {
    static_assert(Lanes == distance_lanes);
    double partial = 0;
    row.visit([&](auto values) {
#pragma unroll 4
      for (int f = lane_in_warp() % Lanes; f < d; f += Lanes) {
        const double difference = values[f] - center[f];
        partial += difference * difference;
      }
    });
    return sum_lanes<Lanes>(partial);
  }
}

/// The nearest of the centres offered in any order, the lowest on a tie.
struct Nearest {
  double distance = HUGE_VAL;
  int center = INT_MAX;

  __device__ __forceinline__ void offer(double other_distance, int other_center) {
    if (other_distance < distance || (other_distance == distance && other_center < center)) {
      distance = other_distance;
      center = other_center;
    }
  }
};

/// One row's label from its distances to all of centers[k, d], by a whole warp.
__device__ __forceinline__ int label_exactly(PlainRow row, const double* centers, int k, int d) {
  Nearest nearest;
  for (int first = 0; first < k; first += warp_size / distance_lanes) {
    const int center = smaller(first + lane_in_warp() / distance_lanes, k - 1);
    nearest.offer(exact_distance<distance_lanes>(row, centers + std::int64_t{center} * d, d),
                  center);
  }
  for (int apart = distance_lanes; apart < warp_size; apart *= 2) {
    const double distance = __shfl_xor_sync(whole_warp, nearest.distance, apart);
    nearest.offer(distance, __shfl_xor_sync(whole_warp, nearest.center, apart));
  }
  return nearest.center;
}

}  // namespace covey::cuda
