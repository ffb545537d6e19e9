#include "host/io/cells.hpp"

#include <fast_float/fast_float.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>

namespace covey {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view no_break_space = "\u00a0";
constexpr std::string_view narrow_no_break_space = "\u202f";
constexpr std::string_view minus_sign = "\u2212";

bool is_one_of(std::string_view text, Words words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return equals_word(text, word); });
}

// Removes and returns the first of `choices` that the text starts with.
std::string_view take_front(std::string_view& text, Words choices) {
  for (const std::string_view choice : choices) {
    if (!text.starts_with(choice)) continue;
    text.remove_prefix(choice.size());
    return choice;
  }
  return {};
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits{text.begin(), std::find_if_not(text.begin(), text.end(), is_digit)};
  text.remove_prefix(digits.size());
  return digits;
}

// Removes and returns a leading currency or percent sign.
std::string_view take_unit(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &code);
  if (size <= 0 || (code != '%' && utf8proc_category(code) != UTF8PROC_CATEGORY_SC)) return {};
  const std::string_view unit = text.substr(0, size);
  text = trim(text.substr(size));
  return unit;
}

// Removes a leading bare number and returns it, or NaN.
double take_bare(std::string_view& text, char point) {
  double value = std::nan("");
  const auto result = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options{fast_float::chars_format::general, point});
  text.remove_prefix(result.ptr - text.data());
  return value;
}

// Removes a leading whole number with thousands separators, and returns its digits.
std::string take_grouped(std::string_view& text, char point) {
  std::string_view rest = text;
  std::string digits{take_digits(rest)};
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return {};
  std::string_view ahead = rest;
  const std::string_view separator =
      take_front(ahead, {point == '.' ? "," : ".", " ", "'", "\u2019", no_break_space,
                         narrow_no_break_space, "\u2009"});
  if (separator.empty()) return {};
  std::size_t last_group = 0;
  for (ahead = rest; !take_front(ahead, {separator}).empty(); rest = ahead) {
    const std::string_view group = take_digits(ahead);
    if (group.empty()) break;
    // India writes 12,34,567.
    if (group.size() != 3 && (group.size() != 2 || separator != "," || last_group == 3)) return {};
    last_group = group.size();
    digits += group;
  }
  if (last_group != 3) return {};
  text = rest;
  return digits;
}

// Removes a leading number without a sign, and puts it in `number`.
void take_magnitude(std::string_view& text, char point, Number& number) {
  std::string bare = take_grouped(text, point);
  number.grouped = !bare.empty();
  if (number.grouped) {
    if (!take_front(text, {{&point, 1}}).empty()) bare.append(1, point).append(take_digits(text));
  } else {
    const std::string_view whole = text;
    number.value = take_bare(text, point);
    const std::size_t exponent_at = whole.size() - text.size();
    if (take_front(text, {"D+", "D-", "d+", "d-"}).empty()) return;
    bare = whole;  // Fortran writes 1.5D+03
    bare[exponent_at] = 'e';
    if (!take_digits(text).empty() && text.empty()) {
      std::string_view rewritten = bare;
      number.value = take_bare(rewritten, point);
      if (rewritten.empty()) return;
    }
    bare.clear();
  }
  std::string_view rewritten = bare;
  number.value = take_bare(rewritten, point);
}

}  // namespace

bool equals_word(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char a, char b) { return to_lower(a) == b; });
}

std::string_view trim(std::string_view text) {
  const Words spaces{" ", "\t", no_break_space, narrow_no_break_space};
  const auto may_be_space = [](char c) { return is_blank(c) || (c & 0x80) != 0; };
  while (!text.empty() && may_be_space(text.front()) && !take_front(text, spaces).empty()) {
  }
  while (!text.empty() && may_be_space(text.back())) {
    const auto* space = std::find_if(spaces.begin(), spaces.end(),
                                     [&](std::string_view one) { return text.ends_with(one); });
    if (space == spaces.end()) break;
    text.remove_suffix(space->size());
  }
  return text;
}

std::optional<Number> parse_number(std::string_view text, char point) {
  text = trim(text);
  if (text.empty() || (is_letter(text[0]) && to_lower(text[0]) != 'i')) return std::nullopt;
  Number number;
  std::string_view rest = text;
  number.value = take_bare(rest, point);
  if (rest.empty()) return std::isnan(number.value) ? std::nullopt : std::optional{number};

  number.unit = take_unit(text);
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = trim(text.substr(1, text.size() - 2));
  std::string_view sign = bracketed ? "-" : take_front(text, {"-", "+", minus_sign});
  if (number.unit.empty()) number.unit = take_unit(text);
  if (text.starts_with('-')) return std::nullopt;
  take_magnitude(text, point, number);
  if (sign.empty()) sign = take_front(text, {"-", minus_sign});
  text = trim(text);
  if (number.unit.empty()) number.unit = take_unit(text);
  if (!text.empty() || std::isnan(number.value)) return std::nullopt;
  if (!sign.empty() && sign != "+") number.value = -number.value;
  return number;
}

std::optional<std::int64_t> parse_count(std::string_view text) {
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const bool whole = error == std::errc{} && end == text.data() + text.size() && is_digit(text[0]);
  return whole ? std::optional{count} : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
  text = trim(text);
  if (is_one_of(text, {"true", "yes"})) return true;
  if (is_one_of(text, {"false", "no"})) return false;
  return std::nullopt;
}

bool is_missing(std::string_view text) {
  text = trim(text);
  return text.empty() || text == "NA" ||
         is_one_of(text, {"?", "n/a", "nan", "null", "#n/a", "<na>", "\\n"});
}

bool is_missing_number(std::string_view text) {
  return is_missing(text) || is_one_of(trim(text), {"na", "n.a.", "-nan", "none", "nil", "missing",
                                                    "-", "--", ".", "..", "\u2013", "\u2014"});
}

bool looks_like_date(std::string_view text) {
  const auto take_part = [&] {
    for (const std::string_view month :
         {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}) {
      if (!equals_word(text.substr(0, 3), month)) continue;
      while (!text.empty() && is_letter(text[0])) text.remove_prefix(1);
      return true;
    }
    const std::size_t digits = take_digits(text).size();
    return digits == 1 || digits == 2 || digits == 4;
  };
  if (!take_part()) return false;
  const std::string_view separator = take_front(text, {"-", "/", ".", ":", " "});
  if (separator.empty() || !take_part()) return false;
  if (separator == ":") return true;
  return !take_front(text, {separator, ", "}).empty() && take_part() &&
         (text.empty() || text[0] == ' ' || text[0] == 'T');
}

CellKind kind_of(std::string_view text) {
  if (parse_number(text, '.') || parse_number(text, ',')) return CellKind::number;
  if (is_missing_number(text)) return CellKind::missing;
  return parse_boolean(text).has_value() ? CellKind::boolean : CellKind::word;
}

}  // namespace covey
