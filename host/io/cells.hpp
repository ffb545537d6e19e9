#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// What the text of one cell means.

namespace covey {

struct Number {
  double value = 0;
  /// Its currency or percent sign, if it has one.
  std::string_view unit;
  /// Whether it has thousands separators.
  bool grouped = false;
};

/// Reads 1234.5, +1.2e3, 1,234.5, 1 234.5, $12, 12 %, (12) and 12-. `point` is the decimal mark,
/// '.' or ','; the other one may separate thousands. Infinity is a number and NaN is none.
std::optional<Number> parse_number(std::string_view text, char point);

/// True, false, yes or no, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

/// A spelling that means "missing" in any column, such as NA.
bool is_missing(std::string_view text);

/// One that means it only among numbers: "none" may well be a category.
bool is_missing_number(std::string_view text);

/// Whether the text starts as a date or a time of day does.
bool looks_like_date(std::string_view text);

enum class CellKind : std::uint8_t { missing, number, boolean, word };

/// A number is one under either decimal mark.
CellKind kind_of(std::string_view text);

/// Without the blanks and no-break spaces around it.
std::string_view trim(std::string_view text);

/// Compares with `lower`, which is lower-case ASCII, whatever the case of `text`.
bool equals_word(std::string_view text, std::string_view lower);

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

constexpr bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_letter(char c) {
  return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

/// Digits alone, few enough to fit.
std::optional<std::int64_t> parse_count(std::string_view text);

}  // namespace covey
