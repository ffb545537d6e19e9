#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "covey/array.hpp"

namespace covey {

/// Cells exactly as written, without their quotes.
struct TextColumn {
  std::string name;
  /// All cells end to end, and where each one ends.
  Array<char> text;
  Array<std::int64_t> ends;

  std::int64_t size() const { return static_cast<std::int64_t>(ends.size()); }

  std::string_view operator[](std::int64_t row) const {
    const std::int64_t begin = row == 0 ? 0 : ends[row - 1];
    return {text.data() + begin, static_cast<std::size_t>(ends[row] - begin)};
  }
};

/// Cells as indices into the column's distinct values.
struct CategoryColumn {
  static constexpr std::int32_t missing = -1;

  std::string name;
  /// Sorted, so that they do not depend on the order of the rows.
  std::vector<std::string> levels;
  Array<std::int32_t> codes;
};

}  // namespace covey
