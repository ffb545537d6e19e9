#pragma once

#include <cstdint>
#include <string>

namespace covey {

enum class ColorSpace : std::uint8_t { rgb, lab };

/// How a pixel became a row. A model stores it, so that other images are read the same way.
struct PixelCoding {
  ColorSpace space = ColorSpace::rgb;
  bool is_gray = false;
  bool is_16_bit = false;
  /// Above 0, the pixel's position follows its colour.
  double spatial_weight = 0;

  friend bool operator==(const PixelCoding&, const PixelCoding&) = default;
};

struct PixelOptions {
  /// Whether one image is read as a Picture. Otherwise it is a table of its stored values.
  bool as_picture = false;
  ColorSpace color_space = ColorSpace::rgb;
  double spatial_weight = 0;
  /// An image that is black outside the region to use.
  std::string mask;
  /// Equal colours become one weighted row if that leaves this many rows. 0 never merges them.
  std::int64_t least_merged_rows = 0;
};

}  // namespace covey
