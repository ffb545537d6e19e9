#include "host/options/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "covey/error.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

std::string_view trim(std::string_view text, std::string_view padding = " ") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

Words split(std::string_view text, std::string_view separator) {
  Words parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.size(), text.find(separator, begin));
    parts.emplace_back(trim(text.substr(begin, end - begin)));
    begin = end + separator.size();
  }
  return parts;
}

template <class T>
std::optional<T> parse_all(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

// Also takes 1e7, wherever a double holds every whole number.
std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (const auto exact = parse_all<std::int64_t>(text)) return exact;
  const auto number = parse_all<double>(text);
  if (!number || std::abs(*number) > 0x1p53 || *number != std::floor(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<std::int64_t> parse_bytes(std::string_view text) {
  const std::size_t digits = std::min(text.size(), text.find_first_not_of("0123456789.e+"));
  std::string unit{trim(text.substr(digits))};
  for (char& letter : unit) letter = static_cast<char>(std::toupper(letter & 0xff));
  const auto number = parse_all<double>(text.substr(0, digits));
  if (!number) return std::nullopt;
  double bytes = *number;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    if (unit == prefix || unit == prefix + "B" || unit == prefix + "IB") {
      return bytes < 0x1p63 ? std::optional{static_cast<std::int64_t>(bytes)} : std::nullopt;
    }
    bytes *= 1024;
  }
  return std::nullopt;
}

std::optional<Numbers> parse_numbers(std::string_view text) {
  Numbers numbers;
  for (const std::string& part : split(trim(text, " []"), ",")) {
    const auto number = parse_all<double>(part);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

// "0,0;5,5", or as in a config, "[[0,0],[5,5]]".
std::optional<Points> parse_points(std::string_view text) {
  Points points;
  for (const std::string& part : split(text, text.starts_with("[[") ? "]," : ";")) {
    const auto point = parse_numbers(part);
    if (!point) return std::nullopt;
    points.push_back(*point);
  }
  return points;
}

std::optional<Value> parse_typed(Type type, std::string_view text) {
  if (text.empty()) return std::nullopt;
  switch (type) {
    case Type::boolean:
      return text == "true" || text == "false" ? std::optional{text == "true"} : std::nullopt;
    case Type::integer:
      return parse_integer(text);
    case Type::number:
      return parse_all<double>(text);
    case Type::bytes:
      return parse_bytes(text);
    case Type::paths:
      return Words{std::string{text}};
    case Type::columns:
    case Type::words:
      return split(text, ",");
    case Type::numbers:
      return parse_numbers(text);
    case Type::points:
      return parse_points(text);
    default:
      return std::string{text};
  }
}

std::string format_range(const Option& option) {
  if (std::isinf(option.min)) return "";
  if (std::isinf(option.max)) return fmt::format(" of at least {}", option.min);
  return fmt::format(" from {} to {}", option.min, option.max);
}

std::string expected_type(const Option& option) {
  switch (option.type) {
    case Type::boolean:
      return "true or false";
    case Type::integer:
      return "a whole number" + format_range(option);
    case Type::number:
      return "a number" + format_range(option);
    case Type::bytes:
      return "a size such as 512MB";
    case Type::path:
      return "a path";
    case Type::paths:
      return "a path or a list of paths";
    case Type::column:
      return "a column";
    case Type::columns:
      return "a list of columns";
    case Type::words:
      return "a list";
    case Type::numbers:
      return "a list of numbers" + format_range(option);
    case Type::points:
      return "a list of points, such as [[0, 0], [5, 5]]";
    default:
      return "text";
  }
}

struct Formatter {
  std::string operator()(std::monostate /*unset*/) const { return ""; }

  std::string operator()(const auto& scalar) const { return fmt::format("{}", scalar); }

  template <class T>
  std::string operator()(const std::vector<T>& list) const {
    Words parts;
    for (const T& element : list) parts.push_back((*this)(element));
    return join(parts, std::is_same_v<T, Numbers> ? ";" : ",");
  }
};

struct RangeCheck {
  const Option& option;
  const std::string& place;

  template <class T>
  void operator()(const T& value) const {
    if constexpr (std::is_same_v<T, Numbers> || std::is_same_v<T, Points>) {
      for (const auto& element : value) (*this)(element);
    } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::int64_t>) {
      const auto number = static_cast<double>(value);
      if (std::isnan(number) || number < option.min || number > option.max) {
        reject_value(option, Formatter{}(value), place);
      }
    }
  }
};

}  // namespace

Value parse_value(const Option& option, std::string_view text, const std::string& place) {
  if (!option.zero.empty() && text == option.zero) {
    return option.type == Type::number ? Value{0.0} : Value{std::int64_t{0}};
  }
  if (!option.word.empty() && text == option.word) return std::string{text};
  const std::optional<Value> value = parse_typed(option.type, text);
  if (!value) reject_value(option, in_quotes(text), place);
  check_range(option, *value, place);
  return *value;
}

void check_range(const Option& option, const Value& value, const std::string& place) {
  std::visit(RangeCheck{option, place}, value);
}

void reject_value(const Option& option, std::string_view shown, const std::string& place) {
  throw ConfigError{{
      .place = place,
      .cause = fmt::format("{} cannot be {}", option.key(), shown),
      .remedy = "give " + expected_value(option),
  }};
}

std::string expected_value(const Option& option) {
  std::string expected = expected_type(option);
  for (const std::string_view word : {option.zero, option.word}) {
    if (!word.empty()) expected += fmt::format(", or {}", word);
  }
  return expected;
}

bool is_zero_word(const Option& option, const Value& value) {
  return !option.zero.empty() && (value == Value{0.0} || value == Value{std::int64_t{0}});
}

std::string format_value(const Option& option, const Value& value) {
  return is_zero_word(option, value) ? std::string{option.zero} : std::visit(Formatter{}, value);
}

}  // namespace covey
