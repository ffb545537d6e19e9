#pragma once

#include <cstdint>
#include <string>

#include "host/io/input_file.hpp"
#include "host/io/table.hpp"

namespace covey {

/// Where a binary file keeps its numbers.
struct ArrayLayout {
  /// NumPy's code for an element, such as "<f4".
  std::string type;
  std::int64_t offset = 0;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool column_major = false;
  /// Whether each row starts with its length, as an int32.
  bool row_lengths = false;
};

/// Checks the layout against the file's size. `format` is such as ".npy".
std::unique_ptr<Table> open_layout(const InputFile& file, const ArrayLayout& layout,
                                   std::string_view format);

bool is_npy(const InputFile& file);

/// What the header says; it is not checked against the file. Axes after the first become columns.
ArrayLayout read_npy_header(const InputFile& file);

}  // namespace covey
