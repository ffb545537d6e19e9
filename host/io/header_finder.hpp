#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/io/read_options.hpp"
#include "host/io/text_sample.hpp"

namespace covey {

/// What stands above the first row of delimited text.
struct TextLayout {
  std::int64_t width = 0;
  /// Indices of sample rows. Those above the header, or above the data, are a title.
  std::optional<std::int64_t> header;
  std::int64_t first_row = 0;
  /// Whether the header has no cell for the first column.
  bool header_is_short = false;
  std::vector<std::string> warnings;
};

/// The sample must have a row. Throws RowFault, with its position, where the file is ambiguous.
TextLayout find_header(const TextSample& sample, const ReadOptions& options);

}  // namespace covey
