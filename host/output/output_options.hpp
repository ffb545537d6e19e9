#pragma once

#include <cstdint>
#include <string>

namespace covey {

enum class Format : std::uint8_t { csv, npy };

struct OutputOptions {
  /// Empty for a new folder under runs/.
  std::string folder;
  Format format = Format::csv;
  bool distances = false;
  bool memberships = false;
  int top_terms = 10;
  bool overwrite = false;
  /// False only for an image, whose labels are a picture too.
  bool label_table = true;
};

}  // namespace covey
