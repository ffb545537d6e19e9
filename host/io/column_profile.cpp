#include "host/io/column_profile.hpp"

#include <fmt/core.h>

#include "host/io/cells.hpp"
#include "host/io/names.hpp"

namespace covey {

bool is_missing_text(std::string_view text, Declared declared) {
  return declared == Declared::text ? text.empty() : is_missing(text);
}

void ColumnProfile::add_text(std::string_view text, Declared declared) {
  const std::optional<Number> by_point = parse_number(text, '.');
  const bool has_mark = text.find_first_of(".,") != std::string_view::npos;
  const std::optional<Number> by_comma = has_mark ? parse_number(text, ',') : by_point;
  if (const std::optional<Number>& number = by_point ? by_point : by_comma) {
    if (!by_point || !by_comma) {
      ++proofs[by_point ? 0 : 1];
    } else if (by_point->value != by_comma->value) {
      ++doubts[by_point->grouped ? 1 : 0];
    }
    if (!number->unit.empty()) add_unit(number->unit, 1);
  } else if (is_missing_number(text)) {
    ++(is_missing_text(text, declared) ? missing : missing_numbers);
  } else if (const std::optional<bool> truth = parse_boolean(text); truth.has_value()) {
    ++booleans;
    falses += *truth ? 0 : 1;
  } else {
    ++words;
    dates += static_cast<int>(looks_like_date(text));
  }
}

void ColumnProfile::add_unit(std::string_view sign, std::int64_t count) {
  if (with_unit == 0 || sign < unit) unit = sign;
  with_unit += count;
}

void ColumnProfile::merge(const ColumnProfile& other) {
  missing += other.missing;
  missing_numbers += other.missing_numbers;
  booleans += other.booleans;
  falses += other.falses;
  words += other.words;
  dates += other.dates;
  for (const int mark : {0, 1}) {
    proofs[mark] += other.proofs[mark];
    doubts[mark] += other.doubts[mark];
  }
  if (other.with_unit > 0) add_unit(other.unit, other.with_unit);
}

ColumnType ColumnProfile::type(Declared declared) const {
  if (missing == cells) return ColumnType::empty;
  if (declared == Declared::text) return ColumnType::text;
  if (declared == Declared::date) return ColumnType::date;
  if (declared == Declared::boolean) return ColumnType::boolean;
  const std::int64_t strays = words + booleans;
  if (strays == 0) return numbers() > 0 ? ColumnType::number : ColumnType::empty;
  const bool numeric = numbers() > 0 || booleans == 0;
  const std::int64_t values = numeric ? numbers() : booleans;
  if (!numeric && words == 0) return ColumnType::boolean;
  const bool are_few = strays <= values && (strays <= 5 || 4 * strays <= values);
  if (declared == Declared::number || (numeric && are_few)) return ColumnType::mixed;
  return 2 * dates > words + values ? ColumnType::date : ColumnType::text;
}

double NumberFormat::read(const Cell& cell) const {
  if (cell.text.empty()) return cell.number;
  if (const std::optional<Number> number = parse_number(cell.text, point == 0 ? '.' : point)) {
    const bool in_doubt = point == 0 && cell.text.find_first_of(".,") != std::string_view::npos;
    const bool has_unit = number->unit == unit || number->value == 0;
    return has_unit && !in_doubt && std::isfinite(number->value) ? number->value : HUGE_VAL;
  }
  if (is_missing_number(cell.text)) return not_a_number;
  const std::optional<bool> truth = booleans ? parse_boolean(cell.text) : std::nullopt;
  return truth ? static_cast<double>(*truth) : HUGE_VAL;
}

RowFault NumberFormat::explain(const Cell& cell, const std::string& column) const {
  const std::string text = cell.text.empty() ? fmt::format("{}", cell.number) : shown(cell.text);
  const std::string correct =
      "correct the cell, or leave the column out with --ignore " + shell_word(column);
  const std::optional<Number> number = parse_number(cell.text, point == 0 ? '.' : point);
  if (!number && !cell.text.empty()) {
    if (kind_of(cell.text) != CellKind::number) {
      return {text + " is not a number, but the column is numeric", correct};
    }
    return {fmt::format("{} is not a number where the decimal mark is \"{}\"", text, point),
            "use one decimal mark in the whole column, and name it with --decimal"};
  }
  if (number && number->unit != unit) {
    return {text + " differs from other cells of the column in its currency or percent sign",
            "write the whole column in one unit"};
  }
  const double value = number ? number->value : cell.number;
  if (!std::isfinite(value)) return {text + " is not a finite number", correct};
  if (!std::isfinite(read(cell))) {
    return {text + " is ambiguous: its mark may start decimals or separate thousands",
            "name the decimal mark with --decimal . or --decimal ,"};
  }
  return {text + " is too large for float32", "give --dtype float64"};
}

}  // namespace covey
