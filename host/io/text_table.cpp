#include "host/io/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "covey/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/limits.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {
namespace {

// Reads up to `bytes` and returns their end, where it puts the line feed that a Splitter needs.
char* load(const InputFile& file, std::int64_t offset, std::int64_t bytes, std::string& buffer) {
  bytes = std::clamp<std::int64_t>(file.size() - offset, 0, bytes);
  if (std::ssize(buffer) <= bytes) buffer.resize(bytes + 1);
  char* end = buffer.data() + file.read(offset, bytes, buffer.data());
  *end = '\n';
  return end;
}

}  // namespace

char* find_line_end(char* text) {
  for (;; ++text) {  // strcspn also stops at a NUL
    text += std::strcspn(text, "\n\r");
    if (is_line_end(*text)) return text;
  }
}

std::int64_t text_begin(const InputFile& file) {
  constexpr std::string_view byte_order_mark = "\ufeff";
  return file.read(0, byte_order_mark.size()) == byte_order_mark ? std::ssize(byte_order_mark) : 0;
}

std::string line_place(const InputFile& file, std::int64_t offset) {
  std::int64_t line = 1;
  char previous = 0;
  for (std::int64_t at = 0; at < offset; at += block_bytes) {
    for (const char c : file.read(at, std::min(block_bytes, offset - at))) {
      line += static_cast<int>(c == '\r' || (c == '\n' && previous != '\r'));
      previous = c;
    }
  }
  return fmt::format("{}, line {}", file.name(), line);
}

void throw_at_line(const InputFile& file, std::int64_t offset, const RowFault& fault) {
  throw DataError{
      {.place = line_place(file, offset), .cause = fault.cause, .remedy = fault.remedy}};
}

RowFault line_too_long() {
  return {fmt::format("the row is longer than the limit of {}", format_bytes(max_line_bytes)),
          "check the file's line ends and quotes, or save the numbers as .npy"};
}

RowFault too_many_columns() {
  return {fmt::format("there are more columns than the limit of {}", max_columns),
          "check that the file has one point a row"};
}

struct TextTable::Scan {
  RowBlock block;
  std::int64_t comments = 0;
  std::int64_t last_row = 0;
  /// Why the scan stopped at block.end, short of its goal.
  std::optional<RowFault> fault;
};

// Counts the rows that start from `begin` and before `stop`, looking at no more than `bytes`.
// Unless `at_row`, `begin` is any byte, and the first row is taken to follow the next line end.
TextTable::Scan TextTable::scan_window(std::int64_t begin, bool at_row, std::int64_t stop,
                                       std::int64_t bytes, Scratch& scratch) const {
  char* const end = load(file_, begin, bytes, scratch.bytes);
  char* const start = scratch.bytes.data();
  const auto offset = [&](const char* at) { return begin + (at - start); };
  const bool ends_file = offset(end) == file_.size();

  char* row = at_row ? start : find_line_end(start) + 1;
  Scan result{.block = {.begin = offset(row)}};
  try {
    while (offset(row) < stop) {
      // Most lines can be counted without being split.
      char* next = row + std::strcspn(row, "\n\r\"");
      const char first = *row;
      bool is_row = is_line_end(*next) && (is_digit(first) || is_letter(first) || first == '-');
      if (is_row || is_line_end(first)) {
        ++next;
      } else {
        next = splitter_->split(row, end, 0, scratch.cells);
        is_row = !scratch.cells.empty();
      }
      if ((next > end && !ends_file) || next - row > max_line_bytes) throw line_too_long();
      if (is_row) result.last_row = offset(row);
      result.block.rows += static_cast<int>(is_row);
      result.comments += static_cast<int>(!is_row && (first == '#' || first == '%'));
      row = next;
    }
  } catch (const RowFault& fault) {
    result.fault = fault;
  }
  result.block.end = offset(row);
  return result;
}

// A fault may only mean that the last row runs past the window, so wider ones are tried.
TextTable::Scan TextTable::scan(std::int64_t begin, bool at_row, std::int64_t stop,
                                Scratch& scratch) const {
  const std::int64_t widest_margin = at_row ? max_line_bytes : block_bytes;
  for (std::int64_t margin = block_bytes / 64;; margin *= 4) {
    Scan result = scan_window(begin, at_row, stop, stop - begin + margin, scratch);
    if (!result.fault || margin >= widest_margin || stop + margin >= file_.size()) return result;
  }
}

TextTable::TextTable(InputFile file, std::unique_ptr<const Splitter> splitter, std::int64_t begin,
                     const Threads& threads)
    : file_(std::move(file)), splitter_(std::move(splitter)) {
  info.name = file_.name();
  const std::int64_t bytes = std::max<std::int64_t>(file_.size() - begin, 0);
  std::vector<Scan> scans((bytes + block_bytes - 1) / block_bytes);
  std::vector<Scratch> scratch(threads.count());
  threads.for_ranges(bytes, block_bytes, [&](std::int64_t first, std::int64_t last, int worker) {
    const std::int64_t from = first == 0 ? begin : begin + first - 1;
    scans[first / block_bytes] = scan(from, first == 0, begin + last, scratch[worker]);
  });

  // Each thread guessed that its first line end lay outside quotes. Where the block before ends
  // elsewhere, the guess was wrong.
  std::int64_t next = begin;
  for (std::int64_t i = 0; i < std::ssize(scans); ++i) {
    const std::int64_t stop = begin + std::min(bytes, (i + 1) * block_bytes);
    if (next >= stop) continue;
    Scan& part = scans[i];
    if (part.fault || part.block.begin != next) part = scan(next, true, stop, scratch[0]);
    if (part.fault) throw_at_line(file_, part.block.end, *part.fault);
    next = part.block.end;
    comments_ += part.comments;
    if (part.block.rows == 0) continue;
    last_row_ = part.last_row;
    info.blocks.push_back(part.block);
  }
}

std::int64_t TextTable::rows() const {
  std::int64_t count = 0;
  for (const RowBlock& block : info.blocks) count += block.rows;
  return count;
}

void TextTable::read(const RowBlock& block, char point, Scratch& scratch,
                     const RowVisitor& visit) const {
  char* const end = load(file_, block.begin, block.end - block.begin, scratch.bytes);
  char* row = scratch.bytes.data();
  try {
    for (std::int64_t left = block.rows; left > 0;) {
      if (row >= end) throw RowFault{"the file changed while it was being read", "try again"};
      if (is_line_end(*row)) {
        ++row;
        continue;
      }
      char* const next = splitter_->split(row, end, point, scratch.cells);
      if (!scratch.cells.empty()) {
        visit(scratch.cells);
        --left;
      }
      row = next;
    }
  } catch (RowFault& fault) {
    fault.position = block.begin + (row - scratch.bytes.data());
    throw;
  }
}

}  // namespace covey
