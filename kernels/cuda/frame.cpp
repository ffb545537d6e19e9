#include "kernels/cuda/frame.hpp"

#include <algorithm>
#include <cmath>

namespace covey::cuda {
namespace {

double median(std::vector<double>& values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

HostFrame choose_frame(const Rows& rows) {
  const std::int64_t count = std::min(rows.n, frame_sample_rows);
  HostFrame frame{.origin = std::vector<double>(rows.d)};
  if (count == 0) return frame;

  std::vector<double> column(count);
  std::vector<double> reach(count);
  for (std::int64_t f = 0; f < rows.d; ++f) {
    for (std::int64_t i = 0; i < count; ++i) {
      const double value = rows.at(i * rows.n / count, f);
      column[i] = std::isfinite(value) ? value : 0;
    }
    std::vector<double> ordered = column;
    frame.origin[f] = median(ordered);
    for (std::int64_t i = 0; i < count; ++i) {
      reach[i] = std::max(reach[i], std::abs(column[i] - frame.origin[f]));
    }
  }
  std::erase(reach, 0.0);
  if (reach.empty()) return frame;

  // Within 2^480, what a screen can tell apart neither underflows nor overflows in float64.
  const int limit = rows.dtype == DType::float32 ? 126 : 480;
  frame.scale = std::ldexp(1.0, std::clamp(1 - std::ilogb(median(reach)), -limit, limit));
  return frame;
}

}  // namespace covey::cuda
