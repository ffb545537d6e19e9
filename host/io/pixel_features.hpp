// From pixels to features, and from features back to colours.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/image.hpp"
#include "host/io/pixel_coding.hpp"

namespace covey {

std::vector<std::string> feature_names(const PixelCoding& coding);

/// Red, green and blue.
using Color = std::array<int, 3>;

inline Color color_at(const Image& image, std::int64_t pixel) {
  const std::int64_t step = image.channels == 3 ? 1 : 0;
  return {image.value(pixel, 0), image.value(pixel, step), image.value(pixel, 2 * step)};
}

/// Codes the pixels of an image, whose depth and channels need not be those of the coding.
class PixelFeatures {
 public:
  PixelFeatures(const PixelCoding& coding, const Image& image);

  void set_color(const Matrix& rows, std::int64_t row, const Color& color) const;
  /// The coding must have a spatial weight. `x` and `y` are those of the upright image.
  void set_position(const Matrix& rows, std::int64_t row, std::int64_t x, std::int64_t y) const;

  /// The nearest colour that the image can hold.
  Color color_of(const MatrixView& rows, std::int64_t row) const;

 private:
  PixelCoding coding_;
  double image_maximum_;
  /// Of a coded colour: the greatest value of a channel, or of lightness.
  double range_;
  double position_factor_;
  /// For Lab, the linear light of each stored value.
  std::vector<double> linear_;
};

}  // namespace covey
