#include "host/io/delimited_splitter.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "host/io/cells.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

constexpr const char* quoting_remedy =
    "put the whole cell in quotes, and write each quote inside it twice";

// Takes the cell whose opening quote is at `text`, and returns the byte after its closing one.
char* take_quoted(char* text, const char* end, Cell& cell) {
  char* const first = ++text;
  for (char* out = first; text < end; *out++ = *text++) {
    if (*text != '"') continue;
    ++text;
    if (*text != '"') {
      cell.text = {first, out};
      return text;
    }
  }
  throw RowFault{"a quote is opened and never closed", quoting_remedy};
}

}  // namespace

bool DelimitedSplitter::is_padding(char c) const {
  return c == ' ' || (c == '\t' && delimiter_ != '\t');
}

bool DelimitedSplitter::ends_cell(char c) const {
  return c == delimiter_ || is_line_end(c) || (c == '\t' && delimiter_ == ' ');
}

// A mark that runs on into text may start a value, such as #N/A, #ff0000 or #12, and does so if
// the line has a row's cells.
bool DelimitedSplitter::is_comment(char* text) const {
  const bool stands_alone = is_padding(text[1]) || is_line_end(text[1]) || text[1] == text[0];
  if (stands_alone && !holds_prose_) return true;
  if (width_ == 0) return false;
  std::string line{text, find_line_end(text) + 1};
  if (line.find('"') != std::string::npos && line.find(delimiter_) < line.find('"') &&
      std::count(line.begin(), line.end(), '"') % 2 == 1) {
    return false;  // a cell that goes on in the next line
  }
  std::vector<Cell> cells;
  try {
    take_cells(line.data(), &line.back(), 0, cells);
  } catch (const RowFault&) {
    return true;
  }
  return !trim_to_width(cells);
}

char* DelimitedSplitter::take_text(char* text, const char* end, Cell& cell) const {
  if (*text == '"') {
    text = take_quoted(text, end, cell);
    if (holds_prose_ && delimiter_ == '\t' && cell.text.find('\t') != std::string_view::npos &&
        cell.text.find('\n') != std::string_view::npos) {
      throw RowFault{
          "a quote opens a text that runs over other lines and their tabs, so it is "
          "unclear whether those are rows",
          "save the file as CSV, or remove the quote"};
    }
    while (!ends_cell(*text) && is_padding(*text)) ++text;
    if (ends_cell(*text)) return text;
    throw RowFault{fmt::format("text follows the closing quote of {}", shown(cell.text)),
                   quoting_remedy};
  }
  const char* const first = text;
  while (!ends_cell(*text)) ++text;
  const char* last = text;
  while (last != first && is_padding(last[-1])) --last;
  cell.text = {first, last};
  return text;
}

// Flattened, since a call for each number would cost a fifth of the whole read.
[[gnu::flatten]] char* DelimitedSplitter::take_cells(char* text, const char* end, char point,
                                                     std::vector<Cell>& cells) const {
  const fast_float::parse_options options{fast_float::chars_format::general, point};
  const bool parse = point != 0 && point != delimiter_;
  for (;; ++text) {
    while (is_padding(*text)) ++text;
    if (delimiter_ == ' ' && is_line_end(*text)) return text + 1;
    if (std::ssize(cells) > max_columns) throw too_many_columns();
    Cell& cell = cells.emplace_back();
    double number = not_a_number;
    const char* after =
        parse ? fast_float::from_chars_advanced(text, end, number, options).ptr : text;
    if (after != text && ends_cell(*after)) {
      cell = {.text = {text, after}, .number = number};
      text += after - text;
    } else {
      text = take_text(text, end, cell);
    }
    if (is_line_end(*text)) return text + 1;
  }
}

bool DelimitedSplitter::trim_to_width(std::vector<Cell>& cells) const {
  while (std::ssize(cells) > width_ && cells.back().text.empty()) cells.pop_back();
  return std::ssize(cells) == width_;
}

char* DelimitedSplitter::split(char* text, char* end, char point, std::vector<Cell>& cells) const {
  cells.clear();
  char* first = text;
  while (is_blank(*first) || *first == delimiter_) ++first;
  if (is_line_end(*first)) return first + 1;
  while (is_padding(*text)) ++text;
  if (is_comment_mark(*text) && is_comment(text)) return find_line_end(text) + 1;

  char* const next = take_cells(text, end, point, cells);
  if (width_ == 0 || trim_to_width(cells)) return next;
  throw RowFault{
      fmt::format("the row that starts with {} has {}, but the table has {}", shown(cells[0].text),
                  counted(std::ssize(cells), "cell"), counted(width_, "column")),
      "correct or delete the line, and quote any cell that holds the delimiter; or set the layout "
      "with --delimiter and --skip-lines"};
}

}  // namespace covey
