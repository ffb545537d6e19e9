#pragma once

#include <cstdint>
#include <vector>

#include "host/io/text_table.hpp"

namespace covey {

/// The characters that may start a comment. The last is for the fence around pasted text.
constexpr bool is_comment_mark(char c) {
  return c == '#' || c == '%' || c == '`';
}

/// Rows as in RFC 4180, with any delimiter and line end. A quote is special only where it starts a
/// cell.
class DelimitedSplitter : public Splitter {
 public:
  /// A blank as `delimiter` stands for any run of blanks and tabs. Rows must have `width` cells,
  /// beyond which empty ones are dropped; 0 allows any number. Prose may start with anything.
  DelimitedSplitter(char delimiter, std::int64_t width, bool holds_prose = false)
      : delimiter_(delimiter), width_(width), holds_prose_(holds_prose) {}

  char* split(char* text, char* end, char point, std::vector<Cell>& cells) const override;

 private:
  bool is_padding(char c) const;
  bool ends_cell(char c) const;
  bool is_comment(char* text) const;
  char* take_text(char* text, const char* end, Cell& cell) const;
  char* take_cells(char* text, const char* end, char point, std::vector<Cell>& cells) const;
  bool trim_to_width(std::vector<Cell>& cells) const;

  char delimiter_;
  std::int64_t width_;
  bool holds_prose_;
};

}  // namespace covey
