#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/io/delimited_splitter.hpp"
#include "host/io/formats.hpp"
#include "host/io/header_finder.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"
#include "host/io/text_sample.hpp"

namespace covey {
namespace {

bool can_delimit(char c) {
  return (c & 0x80) == 0 && c != 0 && !is_digit(c) && !is_letter(c) && !is_line_end(c) &&
         std::string_view{"\"+-."}.find(c) == std::string_view::npos;
}

// 0 if it is left to the file.
char given_delimiter(const std::string& text) {
  if (text.empty()) return 0;
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() == 1 && can_delimit(text[0])) return text[0];
  throw ConfigError{{.place = "--delimiter",
                     .cause = fmt::format("{} cannot separate cells", shown(text)),
                     .remedy = "give tab, space, or one character that is no part of a number"}};
}

std::string describe(char delimiter, bool header) {
  const std::string_view known = ",;\t ";
  const std::vector<std::string> names{"commas", "semicolons", "tabs", "blanks"};
  const std::size_t index = known.find(delimiter);
  return fmt::format("text, separated by {}, {} a header",
                     index < names.size() ? names[index] : shown({&delimiter, 1}),
                     header ? "with" : "without");
}

void refuse_binary(const InputFile& file) {
  const std::string start = file.read(0, 64);
  if (std::count(start.begin(), start.end(), '\0') < 2) return;
  throw DataError{{
      .place = file.name(),
      .cause = "this is neither UTF-8 text nor an array in a known format",
      .remedy = "for Unicode text from Windows give --encoding UTF-16; save anything else as CSV "
                "or .npy",
  }};
}

std::int64_t skip_lines(const InputFile& file, std::int64_t offset, std::int64_t lines) {
  while (lines > 0 && offset < file.size()) {
    const std::string piece = file.read(offset, block_bytes);
    std::size_t at = 0;
    for (; lines > 0 && at < piece.size(); ++at) {
      if (!is_line_end(piece[at])) continue;
      const auto next = offset + static_cast<std::int64_t>(at) + 1;
      if (piece[at] == '\n' || file.read(next, 1) != "\n") --lines;
    }
    offset += static_cast<std::int64_t>(at);
  }
  return offset;
}

// Excel's first line "sep=;".
char declared_delimiter(const InputFile& file, std::int64_t offset) {
  const std::string text = file.read(offset, 8) + std::string(8, '\n');
  const std::size_t quoted = text[0] == '"' ? 1 : 0;
  const char delimiter = text[quoted + 4];
  const char after = text[(2 * quoted) + 5];
  const bool declares = equals_word(text.substr(quoted, 4), "sep=") && can_delimit(delimiter) &&
                        (is_line_end(after) || after == delimiter);
  return declares ? delimiter : '\0';
}

// Prose holds every delimiter, so only the first line can tell.
char delimiter_above_prose(const TextHead& head) {
  const std::string_view line =
      std::string_view{head.text}.substr(0, head.text.find_first_of("\r\n"));
  if (line.find('\t') != std::string_view::npos) return '\t';
  return std::ranges::max({',', ';', '|'}, {}, [&](char c) { return std::ranges::count(line, c); });
}

// The rows that a first line "ROWS COLUMNS" promises, if it can be such a line.
std::optional<std::int64_t> promised_rows(const TextSample& sample) {
  const SampleRow& first = sample.rows[0];
  if (sample.delimiter != ' ' || first.size() != 2 || sample.rows.size() < 2 ||
      parse_count(first.cells[1].text) != sample.width) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> rows = parse_count(first.cells[0].text);
  // In a short file of pairs, a point could well match by chance.
  return sample.width == 2 && rows.value_or(0) < 10 ? std::nullopt : rows;
}

// NumPy writes a header as a comment: the last line above the rows.
TextSample commented_header(const TextHead& head, std::int64_t first_row, char delimiter) {
  std::string_view above = std::string_view{head.text}.substr(0, first_row - head.offset);
  above = above.substr(0, above.find_last_not_of("\r\n") + 1);
  above.remove_prefix(above.find_last_of("\r\n") + 1);
  if (above.empty() || !is_comment_mark(above[0])) return {};
  return split_head({.offset = first_row - 1, .text = std::string{above.substr(1)}}, delimiter);
}

void name_columns(TableInfo& table, const InputFile& file, const SampleRow& header, bool is_short) {
  const std::int64_t first = is_short ? 1 : 0;
  try {
    for (std::int64_t i = first; i < std::ssize(table.columns); ++i) {
      table.columns[i].name = normalized(header.cells[i - first].text);
    }
  } catch (const RowFault& fault) {
    throw_at_line(file, header.begin, fault);
  }
  table.named = true;
  // The second is what pandas calls such a column once it has read and written it again.
  if (table.columns[0].name.empty() || table.columns[0].name == "Unnamed: 0") {
    table.columns[0].declared = Declared::row_names;
  }
}

void drop_totals_row(TextTable& table, const InputFile& file) {
  if (table.rows() < 3) return;
  const TextSample last =
      split_head({.text = file.read(table.last_row(), block_bytes)}, table.info.delimiter);
  if (last.rows.empty()) return;
  for (std::int64_t i = 0; i < last.rows[0].size(); ++i) {
    if (last.rows[0].kinds[i] != CellKind::word) continue;
    const std::string_view text = last.rows[0].cells[i].text;
    const std::string word = folded(text.substr(0, text.find_last_not_of(':') + 1));
    if (word != "total" && word != "totals" && word != "grand_total" && word != "sum") return;
    // A word that other rows hold too is a category.
    const std::string above =
        file.read(table.info.blocks[0].begin,
                  std::min(block_bytes, table.last_row() - table.info.blocks[0].begin));
    if (above.find(text) != std::string::npos) return;
    --table.info.blocks.back().rows;
    table.info.warnings.push_back(
        fmt::format("the last row, {}, is taken for totals and not read; rename it if it is data",
                    shown(text)));
    return;
  }
}

std::unique_ptr<TextTable> index_rows(const InputFile& file, char delimiter, std::int64_t width,
                                      std::int64_t begin, const Threads& threads,
                                      bool holds_prose = false) {
  if (width > max_columns) throw_at_line(file, begin, too_many_columns());
  auto table = std::make_unique<TextTable>(
      file, std::make_unique<DelimitedSplitter>(delimiter, width, holds_prose), begin, threads);
  table->info.delimiter = delimiter;
  table->info.columns.resize(width);
  table->info.named = false;
  return table;
}

// Null unless the first line gives the numbers of rows and columns.
std::unique_ptr<TextTable> open_below_sizes(const InputFile& file, const TextSample& sample,
                                            const Threads& threads) {
  const std::optional<std::int64_t> rows = promised_rows(sample);
  if (!rows) return nullptr;
  auto table = index_rows(file, ' ', sample.width, sample.rows[0].end, threads);
  if (table->rows() == *rows) {
    table->info.notes.emplace_back(
        "the first line gives the numbers of rows and columns; --skip-lines 0 reads it as a row");
    return table;
  }
  if (sample.width == 2) return nullptr;
  throw_at_line(
      file, sample.rows[0].begin,
      {fmt::format("this promises {}, but {} follow", counted(*rows, "row"), table->rows()),
       "check that the file is complete, or pass over the line with --skip-lines 1"});
}

std::unique_ptr<TextTable> open_below_header(const InputFile& file, const TextHead& head,
                                             const TextSample& sample, const ReadOptions& options,
                                             const Threads& threads) {
  TextLayout layout;
  try {
    layout = find_header(sample, options);
  } catch (const RowFault& fault) {
    throw_at_line(file, fault.position, fault);
  }
  const std::int64_t top = layout.header.value_or(layout.first_row);
  const SampleRow& top_row = sample.rows[top];
  auto table =
      index_rows(file, sample.delimiter, layout.width, layout.header ? top_row.end : top_row.begin,
                 threads, options.holds_prose);
  TableInfo& info = table->info;
  info.warnings = layout.warnings;
  if (layout.header) {
    name_columns(info, file, top_row, layout.header_is_short);
  } else if (options.header != false) {
    const TextSample comment = commented_header(head, top_row.begin, sample.delimiter);
    if (comment.width == layout.width && layout.width > 1 &&
        comment.rows[0].count(CellKind::word) == layout.width) {
      name_columns(info, file, comment.rows[0], false);
      info.notes.emplace_back("the columns' names are taken from the comment above the rows");
    }
  }
  if (top > 0) {
    (info.named ? info.notes : info.warnings)
        .push_back(fmt::format("skipped as a title: {} above the table; --skip-lines sets how many",
                               counted(top, "line")));
  }
  return table;
}

}  // namespace

std::unique_ptr<Table> open_delimited(const InputFile& file, const ReadOptions& options,
                                      const Threads& threads) {
  refuse_binary(file);
  char delimiter = given_delimiter(options.delimiter);
  const char declared = declared_delimiter(file, text_begin(file));
  if (delimiter == 0) delimiter = declared;
  const std::int64_t lines =
      std::max<std::int64_t>(options.skip_lines.value_or(0), declared != 0 ? 1 : 0);
  const TextHead head = read_head(file, skip_lines(file, text_begin(file), lines));
  if (delimiter == 0 && options.holds_prose) delimiter = delimiter_above_prose(head);
  const TextSample sample =
      delimiter != 0 ? split_head(head, delimiter) : split_at_likeliest(head, options.decimal);
  if (sample.rows.empty()) {
    throw DataError{{.place = file.name(),
                     .cause = "the file has no rows",
                     .remedy = "check that it was written completely"}};
  }

  std::unique_ptr<TextTable> table;
  if (!options.skip_lines && options.header != true)
    table = open_below_sizes(file, sample, threads);
  if (!table) table = open_below_header(file, head, sample, options, threads);
  table->info.format = describe(sample.delimiter, table->info.named);
  if (table->comments() > 0) {
    table->info.notes.push_back(
        fmt::format("skipped among the rows: {}", counted(table->comments(), "comment")));
  }
  if (!options.holds_prose) drop_totals_row(*table, file);
  return table;
}

}  // namespace covey
