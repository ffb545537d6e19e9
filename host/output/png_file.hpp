// Writes PNG files. libpng would compress on one thread, and once for each file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "host/output/output_file.hpp"

namespace covey {

struct PngLayout {
  std::int64_t width = 0;
  std::int64_t height = 0;
  /// Grey or an index, that and alpha, RGB, or RGB and alpha.
  int samples = 1;
  bool is_16_bit = false;

  std::int64_t pixel_bytes() const { return is_16_bit ? 2 * samples : samples; }
};

/// Compressed pixels, whose bytes do not depend on the number of threads.
class PngPixels {
 public:
  /// Writes line `y`, the high byte of each sample first. Many threads call it.
  using LineMaker = std::function<void(std::int64_t y, std::uint8_t* line)>;

  /// Tuned for areas of one colour.
  PngPixels(const PngLayout& layout, const LineMaker& make_line, const Threads& threads);

  /// With a `palette`, of three bytes a colour, the pixels are indices into it. `alphas` is empty,
  /// or has a byte for each of those colours.
  void write(OutputFile& file, const std::string& palette = {},
             const std::string& alphas = {}) const;

 private:
  PngLayout layout_;
  std::vector<std::string> chunks_;
};

}  // namespace covey
