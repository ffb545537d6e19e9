#pragma once

#include <cstdint>

#include "kernels/steps/portable.hpp"

namespace covey {

inline constexpr int distance_lanes = 8;

/// The relative error allowed in a distance matrix.
inline constexpr double pairwise_tolerance = 0x1p-30;

/// Adds the partial sums of `squared_distance`, pairing lanes 4, then 2, then 1 apart.
COVEY_HD double fold_lanes(const double (&lane)[distance_lanes]) {
  return ((lane[0] + lane[4]) + (lane[2] + lane[6])) + ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

/// The distance that defines every label. Feature f goes to partial sum f mod 8, by a product and
/// a sum that are rounded separately: an order that one thread, a vector register and eight GPU
/// lanes can all follow, to the same bits.
template <class A, class B>
COVEY_HD double squared_distance(const A& a, const B& b, std::int64_t d) {
  double lane[distance_lanes] = {};
  for (std::int64_t first = 0; first < d; first += distance_lanes) {
    for (int i = 0; i < distance_lanes; ++i) {
      if (first + i < d) {
        const double difference =
            static_cast<double>(a[first + i]) - static_cast<double>(b[first + i]);
        lane[i] += difference * difference;
      }
    }
  }
  return fold_lanes(lane);
}

}  // namespace covey
