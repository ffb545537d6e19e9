#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/distance.hpp"

namespace covey {

/// The cost between two points under any metric, to the same bits on every back end.
struct Dissimilarity {
  enum class Kind : std::uint8_t {
    squared,
    euclidean,
    manhattan,
    mismatches,  ///< the number of features that differ
    mixed,       ///< squared over the numeric features, plus `gamma` for each category that differs
    given,       ///< the rows are a distance matrix, so there is nothing to compute
  };

  Kind kind = Kind::squared;
  double gamma = 1;
  const std::uint8_t* categorical = nullptr;  ///< [d], for `mixed`

  /// Sums in the order of `squared_distance`.
  template <class A, class B>
  COVEY_HD double operator()(const A& a, const B& b, std::int64_t d) const {
    double lane[distance_lanes] = {};
    for (std::int64_t first = 0; first < d; first += distance_lanes) {
      for (int i = 0; i < distance_lanes; ++i) {
        if (first + i < d) lane[i] += term(a[first + i], b[first + i], first + i);
      }
    }
    return kind == Kind::euclidean ? std::sqrt(fold_lanes(lane)) : fold_lanes(lane);
  }

  COVEY_HD double term(double a, double b, std::int64_t feature) const {
    if (kind == Kind::manhattan) return std::abs(a - b);
    if (kind == Kind::mismatches) return a != b ? 1 : 0;
    if (kind == Kind::mixed && categorical[feature] != 0) return a != b ? gamma : 0;
    return (a - b) * (a - b);
  }
};

}  // namespace covey
