#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/random.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// What a centre has to be: a value of the rows' type and, for cosine, of unit length. For
/// correlation, its mean is zero too.
struct CenterForm {
  DType dtype = DType::float64;
  bool unit_length = false;
  bool zero_mean = false;

  COVEY_HD void impose(double* center, std::int64_t d) const {
    if (zero_mean) {
      double total = 0;
      for (std::int64_t f = 0; f < d; ++f) total += center[f];
      for (std::int64_t f = 0; f < d; ++f) center[f] -= total / static_cast<double>(d);
    }
    if (unit_length) {
      double squares = 0;
      for (std::int64_t f = 0; f < d; ++f) squares += center[f] * center[f];
      if (squares < 0x1p-900) {
        center[0] = 1;
        if (zero_mean) center[d - 1] = -1;
        squares = zero_mean ? 2 : 1;
      }
      const double length = sqrt(squares);
      for (std::int64_t f = 0; f < d; ++f) center[f] /= length;
    }
    if (dtype == DType::float64) return;
    for (std::int64_t f = 0; f < d; ++f) center[f] = round_to(dtype, center[f]);
  }
};

/// Puts a centre on a random row of positive weight, or leaves it if many tries find none.
COVEY_HD void move_to_random_row(const Rows& rows, Uniforms& random, double* center) {
  for (int attempt = 0; attempt < 256; ++attempt) {
    const std::int64_t row = random.below(rows.n);
    if (rows.weight(row) == 0) continue;
    for (std::int64_t f = 0; f < rows.d; ++f) center[f] = rows.at(row, f);
    return;
  }
}

}  // namespace covey
