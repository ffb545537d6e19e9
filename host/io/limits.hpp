#pragma once

#include <cstdint>

// docs/data.md states these limits.

namespace covey {

constexpr std::int64_t max_columns = std::int64_t{1} << 20;
/// One row of text, with any line breaks inside its quotes.
constexpr std::int64_t max_line_bytes = std::int64_t{64} << 20;
constexpr std::int64_t max_arff_header_bytes = std::int64_t{64} << 20;
constexpr std::int64_t max_npy_header_bytes = std::int64_t{64} << 10;
constexpr std::int64_t max_pixels = std::int64_t{1} << 28;
/// A text column with more distinct values is not taken for categories unless an option says so.
constexpr std::int64_t max_guessed_levels = 1000;

}  // namespace covey
