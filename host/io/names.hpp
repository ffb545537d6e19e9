#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/io/table.hpp"

// Names of columns and categories: comparing them, and showing them in messages.

namespace covey {

/// Trimmed, with accents composed (NFC). Throws RowFault unless the text is UTF-8.
std::string normalized(std::string_view text);

/// What names are matched by: not letter case, a blank for an underscore, or the apostrophe that
/// keeps a spreadsheet from running the name as a formula.
std::string folded(std::string_view name);

/// "id", "customer_id" and "CustomerID", but not "humid".
bool is_id_name(std::string_view name);
bool is_truth_name(std::string_view name);

/// The name of a column that has none: x1, x2, ...
std::string positional_name(std::int64_t column);

/// Names the unnamed columns, and numbers those whose name is taken, with a note.
void make_names_unique(TableInfo& table);

/// In quotes, shortened, and safe to print on a terminal.
std::string shown(std::string_view text);
/// The first few, as `shown` gives them, and a count of the others.
std::string shown(const std::vector<std::string>& names);
/// As one word of a shell command.
std::string shell_word(std::string_view text);
/// "1 row", "2 rows".
std::string counted(std::int64_t count, std::string_view noun);

class ColumnIndex {
 public:
  explicit ColumnIndex(const TableInfo& table);

  /// The column of exactly this name, or else the only one that matches it when folded.
  std::optional<std::int64_t> find(const std::string& name) const;

  /// The columns that `option` gives by name, position (from 1) or range of positions (2-5).
  /// The name of a list, v, stands for v[0], v[1] and so on.
  std::vector<std::int64_t> select(const std::vector<std::string>& given,
                                   std::string_view option) const;

  /// The name most like `name`.
  const std::string& nearest(std::string_view name) const;

 private:
  const TableInfo& table_;
  std::unordered_multimap<std::string, std::int64_t> by_folded_name_;
};

}  // namespace covey
