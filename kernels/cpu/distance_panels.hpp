#pragma once

#include <vector>

#include "kernels/steps/rows.hpp"

namespace covey::cpu {

/// One set of centres as distance matrices read it: less an origin, and across lanes.
struct DistancePanels {
  static constexpr std::int64_t width = 32;

  /// `from` must outlive this.
  DistancePanels(const Centers& set, const std::vector<double>& from)
      : centers(set),
        origin(from.data()),
        values(round_up(set.shape.k, width) * set.shape.d),
        norms(round_up(set.shape.k, width)) {
    const std::int64_t d = set.shape.d;
    for (std::int64_t c = 0; c < set.shape.k; ++c) {
      double* out = &values[(c - c % width) * d + c % width];
      double norm = 0;
      for (std::int64_t f = 0; f < d; ++f) {
        const double value = set.at(0, c)[f] - origin[f];
        out[f * width] = -2 * value;
        norm += value * value;
      }
      norms[c] = norm;
    }
  }

  Centers centers;
  const double* origin;
  std::vector<double> values;  ///< times -2, as [panel][feature][centre of the panel]
  std::vector<double> norms;
};

}  // namespace covey::cpu
