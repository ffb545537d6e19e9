#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "covey/array.hpp"
#include "host/io/input_file.hpp"

namespace covey {

/// An image as it is meant to be seen, over pixels in the order of its file.
struct Upright {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t origin = 0;
  std::int64_t x_step = 1;
  std::int64_t y_step = 0;

  std::int64_t pixel(std::int64_t x, std::int64_t y) const {
    return origin + (x * x_step) + (y * y_step);
  }
};

/// The stored values of a PNG or JPEG file: no colour profile or gamma is applied.
struct Image {
  std::string name;
  bool is_jpeg = false;
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// 1 or 3.
  std::int64_t channels = 0;
  bool is_16_bit = false;
  /// As EXIF numbers it, from 1 for pixels that are stored upright to 8.
  int orientation = 1;
  /// [pixels, channels] of uint8 or uint16.
  Array<std::uint8_t> colors;
  /// One for each pixel, from 0 to 255. Empty if all are opaque.
  Array<std::uint8_t> alpha;

  std::int64_t pixels() const { return width * height; }
  std::int64_t pixel_bytes() const { return channels * (is_16_bit ? 2 : 1); }
  int maximum() const { return is_16_bit ? 65535 : 255; }

  int value(std::int64_t pixel, std::int64_t channel) const {
    const std::int64_t at = (pixel * channels) + channel;
    return is_16_bit ? reinterpret_cast<const std::uint16_t*>(colors.data())[at] : colors[at];
  }

  Upright upright() const;
};

/// Not set unless the file is a PNG or JPEG image. Throws DataError if it is a damaged one.
std::optional<Image> decode_image(const InputFile& file);

}  // namespace covey
