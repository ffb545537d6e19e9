#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/cells.hpp"
#include "host/io/input_file.hpp"
#include "host/io/table.hpp"

namespace covey {

/// The first whole lines of a text, from which its layout is worked out.
struct TextHead {
  std::int64_t offset = 0;
  std::string text;
};

TextHead read_head(const InputFile& file, std::int64_t offset);

struct SampleRow {
  /// Offsets in the file.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// None if the row could not be split.
  std::vector<Cell> cells;
  std::vector<CellKind> kinds;

  std::int64_t size() const { return std::ssize(cells); }
  /// The size without empty cells at the end.
  std::int64_t used() const;
  std::int64_t count(CellKind kind) const;
};

/// A head, split at one delimiter.
struct TextSample {
  char delimiter = ',';
  std::vector<SampleRow> rows;
  /// The commonest number of cells, and how many rows have it.
  std::int64_t width = 0;
  std::int64_t rows_of_width = 0;
  /// What the cells point into.
  std::unique_ptr<std::string> text;
};

TextSample split_head(const TextHead& head, char delimiter);

/// The head split at the delimiter that suits it best. `decimal` is the option of that name.
TextSample split_at_likeliest(const TextHead& head, std::string_view decimal);

}  // namespace covey
