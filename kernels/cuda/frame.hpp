#pragma once

#include <vector>

#include "kernels/steps/rows.hpp"

namespace covey::cuda {

/// A median of this many lengthens the centred rows by about one per cent.
inline constexpr std::int64_t frame_sample_rows = 63;

struct HostFrame {
  std::vector<double> origin;
  double scale = 1;
};

/// Chooses the screens' Frame by medians over a sample of the rows, so that outliers move
/// neither the origin nor the scale. The rows need not have been checked yet.
HostFrame choose_frame(const Rows& rows);

}  // namespace covey::cuda
