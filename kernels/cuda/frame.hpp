#pragma once

#include <vector>

#include "kernels/steps/rows.hpp"

namespace covey::cuda {

struct HostFrame {
  std::vector<double> origin;
  double scale = 1;
};

/// Chooses the screens' Frame by medians over a sample of finite rows, so that outliers move
/// neither the origin nor the scale.
HostFrame choose_frame(const Rows& rows);

}  // namespace covey::cuda
