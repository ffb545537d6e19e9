#include "host/io/text_sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "host/io/delimited_splitter.hpp"
#include "host/io/limits.hpp"

namespace covey {
namespace {

constexpr std::size_t most_rows = 200;

std::int64_t count_content_lines(std::string_view text) {
  std::int64_t lines = 0;
  for (std::size_t at = 0, end = 0; (end = text.find_first_of("\r\n", at)) != text.npos;
       at = end + 1) {
    lines += static_cast<int>(end != at && !is_comment_mark(text[at]));
  }
  return lines;
}

// What speaks for a delimiter.
struct Evidence {
  char delimiter = ',';
  std::int64_t rows = 0;
  std::int64_t cells = 0;
  std::int64_t numbers = 0;

  std::int64_t words() const { return cells - numbers; }
  auto rank() const { return std::tuple{numbers, rows, numbers == cells}; }
};

Evidence weigh(const TextSample& sample) {
  Evidence evidence{.delimiter = sample.delimiter, .rows = sample.rows_of_width};
  for (const SampleRow& row : sample.rows) {
    evidence.cells += row.size();
    evidence.numbers += row.count(CellKind::number);
  }
  return evidence;
}

// Blanks are common inside cells, so they win only in rows of numbers, and not by splitting the
// number off "item 7".
bool displaces(const Evidence& candidate, const Evidence& best) {
  if (candidate.delimiter == ' ') {
    const bool best_is_sound = best.numbers > 0 && best.rows >= candidate.rows;
    if (candidate.numbers <= candidate.words()) return false;
    if (best_is_sound && candidate.words() >= best.words()) return false;
  }
  return candidate.rank() > best.rank();
}

}  // namespace

TextHead read_head(const InputFile& file, std::int64_t offset) {
  constexpr std::int64_t many_bytes = std::int64_t{1} << 20;
  for (std::int64_t bytes = block_bytes / 4;; bytes *= 4) {
    TextHead head{.offset = offset, .text = file.read(offset, bytes)};
    if (offset + bytes >= file.size()) return head;
    const bool is_widest = bytes >= max_line_bytes;
    if (!is_widest && count_content_lines(head.text) < (bytes < many_bytes ? 32 : 3)) continue;
    const std::size_t last = head.text.find_last_of("\r\n");
    if (last == std::string::npos) throw_at_line(file, offset, line_too_long());
    head.text.resize(last + 1);
    return head;
  }
}

std::int64_t SampleRow::used() const {
  std::int64_t count = size();
  while (count > 0 && cells[count - 1].text.empty()) --count;
  return count;
}

std::int64_t SampleRow::count(CellKind kind) const {
  return std::count(kinds.begin(), kinds.end(), kind);
}

TextSample split_head(const TextHead& head, char delimiter) {
  TextSample sample{.delimiter = delimiter,
                    .text = std::make_unique<std::string>(head.text + '\n')};
  char* const start = sample.text->data();
  char* const end = &sample.text->back();
  const DelimitedSplitter splitter{delimiter, 0};
  std::map<std::int64_t, std::int64_t> rows_by_width;
  std::int64_t cells = 0;
  for (char* at = start; at < end && sample.rows.size() < most_rows && cells <= 3 * max_columns;) {
    SampleRow row{.begin = head.offset + (at - start)};
    char* const next_line = find_line_end(at) + 1;
    try {
      at = splitter.split(at, end, '.', row.cells);
      if (row.cells.empty()) continue;
      ++rows_by_width[row.size()];
      cells += row.size();
    } catch (const RowFault&) {
      row.cells = {};
      std::copy(head.text.begin() + (at - start), head.text.end(), at);  // as before any unescaping
      at = next_line;
    }
    row.end = head.offset + (at - start);
    for (const Cell& cell : row.cells) {
      row.kinds.push_back(std::isnan(cell.number) ? kind_of(cell.text) : CellKind::number);
    }
    sample.rows.push_back(std::move(row));
  }
  for (const auto& [width, rows] : rows_by_width) {
    if (rows >= sample.rows_of_width)
      std::tie(sample.width, sample.rows_of_width) = std::pair{width, rows};
  }
  return sample;
}

// Several delimiters may give even rows: "1,5;2,5" does at the commas too. The right one leaves
// the most numbers, and on a tie the rarer character wins.
TextSample split_at_likeliest(const TextHead& head, std::string_view decimal) {
  // Beside decimal commas, a comma separates cells only if they are quoted.
  const bool commas_are_decimal = decimal == "," && head.text.find('"') == std::string::npos;
  const char fallback = commas_are_decimal ? ';' : ',';
  std::vector<Evidence> candidates;
  std::int64_t most_rows_of_width = 0;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    if (delimiter == ',' && commas_are_decimal) continue;
    if (head.text.find_first_of(delimiter == ' ' ? " \t" : std::string{delimiter}) ==
        std::string::npos) {
      continue;
    }
    const TextSample sample = split_head(head, delimiter);
    if (sample.width < 2) continue;
    candidates.push_back(weigh(sample));
    most_rows_of_width = std::max(most_rows_of_width, sample.rows_of_width);
  }
  const Evidence* best = nullptr;
  for (const Evidence& candidate : candidates) {
    if (2 * candidate.rows <= most_rows_of_width) continue;
    if (best == nullptr || displaces(candidate, *best)) best = &candidate;
  }
  return split_head(head, best != nullptr ? best->delimiter : fallback);
}

}  // namespace covey
