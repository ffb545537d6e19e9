#include "host/io/pixel_features.hpp"

#include <algorithm>
#include <cmath>

namespace covey {
namespace {

using Triple = std::array<double, 3>;
using Transform = std::array<Triple, 3>;

// From linear sRGB to XYZ over that of its white, D65. Each line sums to 1, so grey has no hue.
constexpr Transform to_xyz{{{0.4124564 / 0.95047, 0.3575761 / 0.95047, 0.1804375 / 0.95047},
                            {0.2126729, 0.7151521, 0.0721750},
                            {0.0193339 / 1.08883, 0.1191920 / 1.08883, 0.9503041 / 1.08883}}};
constexpr Transform from_xyz{{{3.2404542 * 0.95047, -1.5371385, -0.4985314 * 1.08883},
                              {-0.9692660 * 0.95047, 1.8760108, 0.0415560 * 1.08883},
                              {0.0556434 * 0.95047, -0.2040259, 1.0572252 * 1.08883}}};
// Where Lab's cube root gives way to a line.
constexpr double knee = 6.0 / 29;

Triple times(const Transform& transform, const Triple& x) {
  Triple y{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) y[i] += transform[i][j] * x[j];
  }
  return y;
}

Triple lab_of(const Triple& linear) {
  Triple f = times(to_xyz, linear);
  for (double& t : f)
    t = t > knee * knee * knee ? std::cbrt(t) : (t / (3 * knee * knee)) + (4.0 / 29);
  return {(116 * f[1]) - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

/// From 0 to 1, if sRGB holds the colour.
Triple srgb_of(const Triple& lab) {
  const double y = (lab[0] + 16) / 116;
  Triple f{y + (lab[1] / 500), y, y - (lab[2] / 200)};
  for (double& t : f) t = t > knee ? t * t * t : 3 * knee * knee * (t - (4.0 / 29));
  Triple rgb = times(from_xyz, f);
  for (double& t : rgb) t = t > 0.0031308 ? (1.055 * std::pow(t, 1 / 2.4)) - 0.055 : 12.92 * t;
  return rgb;
}

double range_of(const PixelCoding& coding) {
  if (coding.space == ColorSpace::lab) return 100;
  return coding.is_16_bit ? 65535 : 255;
}

}  // namespace

std::vector<std::string> feature_names(const PixelCoding& coding) {
  std::vector<std::string> names{"red", "green", "blue"};
  if (coding.is_gray) names = {"gray"};
  if (coding.space == ColorSpace::lab) names = {"L", "a", "b"};
  if (coding.is_gray) names.resize(1);
  if (coding.spatial_weight > 0) names.insert(names.end(), {"x", "y"});
  return names;
}

PixelFeatures::PixelFeatures(const PixelCoding& coding, const Image& image)
    : coding_(coding),
      image_maximum_(image.maximum()),
      range_(range_of(coding)),
      position_factor_(coding.spatial_weight * range_ /
                       static_cast<double>(std::max(image.width, image.height))) {
  for (int value = 0; coding.space == ColorSpace::lab && value <= image.maximum(); ++value) {
    const double t = value / image_maximum_;
    linear_.push_back(t > 0.04045 ? std::pow((t + 0.055) / 1.055, 2.4) : t / 12.92);
  }
}

void PixelFeatures::set_color(const Matrix& rows, std::int64_t row, const Color& color) const {
  Triple coded{};
  if (coding_.space == ColorSpace::lab) {
    coded = lab_of({linear_[color[0]], linear_[color[1]], linear_[color[2]]});
  } else if (coding_.is_gray) {
    const int luma = (299 * color[0]) + (587 * color[1]) + (114 * color[2]);
    coded[0] = luma * range_ / (1000 * image_maximum_);
  } else {
    for (int c = 0; c < 3; ++c) coded[c] = color[c] * range_ / image_maximum_;
  }
  for (int c = 0; c < (coding_.is_gray ? 1 : 3); ++c) rows.set(row, c, coded[c]);
}

void PixelFeatures::set_position(const Matrix& rows, std::int64_t row, std::int64_t x,
                                 std::int64_t y) const {
  rows.set(row, rows.cols() - 2, static_cast<double>(x) * position_factor_);
  rows.set(row, rows.cols() - 1, static_cast<double>(y) * position_factor_);
}

Color PixelFeatures::color_of(const MatrixView& rows, std::int64_t row) const {
  Triple coded{};
  for (int c = 0; c < (coding_.is_gray ? 1 : 3); ++c) coded[c] = rows(row, c);
  const bool is_lab = coding_.space == ColorSpace::lab;
  if (is_lab) coded = srgb_of(coded);
  Color color{};
  for (int c = 0; c < 3; ++c) {
    const double value = coded[coding_.is_gray ? 0 : c] * image_maximum_ / (is_lab ? 1 : range_);
    color[c] = value > 0 ? static_cast<int>(std::lround(std::min(value, image_maximum_))) : 0;
  }
  return color;
}

}  // namespace covey
