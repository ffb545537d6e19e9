#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/input_file.hpp"
#include "host/io/table.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// The syntax of one row of text.
class Splitter {
 public:
  virtual ~Splitter() = default;

  /// Splits the row that starts at `text`, and returns the byte after its line end. `*end` must be
  /// a line feed. Escapes are undone in place. A comment or an empty row gives no cells.
  /// `point` is the decimal mark of Cell::number, or 0 if that is not wanted. Throws RowFault.
  virtual char* split(char* text, char* end, char point, std::vector<Cell>& cells) const = 0;
};

/// Where the line that holds `text` ends. There must be such a place.
char* find_line_end(char* text);

/// Where the text starts: after any byte-order mark.
std::int64_t text_begin(const InputFile& file);

/// Such as "data.csv, line 12".
std::string line_place(const InputFile& file, std::int64_t offset);

/// Throws the DataError that names the line at `offset`.
[[noreturn]] void throw_at_line(const InputFile& file, std::int64_t offset, const RowFault& fault);

RowFault line_too_long();
RowFault too_many_columns();

/// Text whose rows have been counted and cut into blocks, so that threads can parse each block
/// straight into its place.
class TextTable : public Table {
 public:
  /// The rows run from `begin` to the end of the file.
  TextTable(InputFile file, std::unique_ptr<const Splitter> splitter, std::int64_t begin,
            const Threads& threads);

  void read(const RowBlock& block, char point, Scratch& scratch,
            const RowVisitor& visit) const override;
  std::string place(std::int64_t position) const override { return line_place(file_, position); }

  std::int64_t rows() const;
  /// Lines below `begin` that start with # or % and are not rows.
  std::int64_t comments() const { return comments_; }
  /// Where the last row starts. There must be one.
  std::int64_t last_row() const { return last_row_; }

 private:
  struct Scan;
  Scan scan(std::int64_t begin, bool at_row, std::int64_t stop, Scratch& scratch) const;
  Scan scan_window(std::int64_t begin, bool at_row, std::int64_t stop, std::int64_t bytes,
                   Scratch& scratch) const;

  InputFile file_;
  std::unique_ptr<const Splitter> splitter_;
  std::int64_t comments_ = 0;
  std::int64_t last_row_ = 0;
};

}  // namespace covey
