#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "host/io/table.hpp"

namespace covey {

/// A `mixed` column holds numbers and a few stray words.
enum class ColumnType : std::uint8_t { number, boolean, text, date, empty, mixed };

/// What kinds of cells a column has. Bare numbers, the commonest, are what is left of `cells`.
struct ColumnProfile {
  /// Counts of numbers by the mark that they hold: '.' and ','.
  using ByMark = std::array<std::int64_t, 2>;

  std::int64_t cells = 0;
  std::int64_t missing = 0;
  /// Cells such as "none" that are missing only among numbers.
  std::int64_t missing_numbers = 0;
  std::int64_t booleans = 0;
  std::int64_t falses = 0;
  std::int64_t words = 0;
  /// Those of the words that are dates.
  std::int64_t dates = 0;
  /// Numbers that make sense with only one decimal mark, such as 1.5.
  ByMark proofs{};
  /// Numbers whose mark may as well separate thousands, such as 1.234.
  ByMark doubts{};
  /// Numbers with a currency or percent sign, and the least such sign.
  std::int64_t with_unit = 0;
  std::string unit;
  /// False once the column is known to repeat a value, or can no longer be an id.
  bool distinct = true;

  /// `point` is the decimal mark of `cell.number`. The caller counts `cells`.
  void add(const Cell& cell, char point, Declared declared) {
    if (std::isnan(cell.number)) {
      add_text(cell.text, declared);
      return;
    }
    const std::string_view text = cell.text;
    const std::size_t mark = point == ',' ? 1 : 0;
    if (text.size() > 4 && text[text.size() - 4] == point) {
      const std::size_t sign = text[0] == '-' ? 1 : 0;
      const bool may_group = text.size() - sign <= 7 && text[sign] > '0';
      ++(may_group ? doubts : proofs)[mark];
    } else if (std::abs(cell.number) < 1e15) {
      const auto whole = static_cast<double>(static_cast<std::int64_t>(cell.number));
      proofs[mark] += static_cast<int>(whole != cell.number);
    }
  }

  void merge(const ColumnProfile& other);

  std::int64_t numbers() const { return cells - missing - missing_numbers - booleans - words; }
  ColumnType type(Declared declared) const;

 private:
  void add_text(std::string_view text, Declared declared);
  void add_unit(std::string_view sign, std::int64_t count);
};

/// Whether a cell of a column of text is missing. A file that declares the column has its own way
/// to say so, and NA is then a value like any other.
bool is_missing_text(std::string_view text, Declared declared);

/// How the cells of a column become numbers.
struct NumberFormat {
  /// 0 if the file does not tell, so that 1,234 cannot be read.
  char point = '.';
  /// The currency or percent sign that every number has.
  std::string unit;
  bool booleans = false;

  /// NaN for a missing cell, and infinity for one that is no finite number in this format.
  double read(const Cell& cell) const;

  /// Why the cell of `column` gave infinity, or a number too large to keep.
  RowFault explain(const Cell& cell, const std::string& column) const;

  friend bool operator==(const NumberFormat&, const NumberFormat&) = default;
};

}  // namespace covey
