#include "host/io/names.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <unordered_set>

#include "covey/error.hpp"
#include "host/io/cells.hpp"

namespace covey {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::optional<std::string> composed(std::string_view text, int options) {
  if (std::none_of(text.begin(), text.end(), [](char c) { return (c & 0x80) != 0; })) {
    return std::string{text};
  }
  utf8proc_uint8_t* result = nullptr;
  const auto size =
      utf8proc_map(bytes_of(text), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner{result, std::free};
  if (size < 0) return std::nullopt;
  return std::string{result, result + size};
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string normalized(std::string_view text) {
  if (auto result = composed(trim(text), 0)) return *std::move(result);
  throw RowFault{fmt::format("{} is not UTF-8 text", shown(text)),
                 "give the file's encoding, as in --encoding windows-1252"};
}

std::string folded(std::string_view name) {
  if (name.starts_with('\'') && name.find_first_of("=@+-") == 1) name.remove_prefix(1);
  std::string key =
      composed(trim(name), UTF8PROC_CASEFOLD | UTF8PROC_COMPAT).value_or(std::string{name});
  for (char& c : key) c = c == ' ' ? '_' : to_lower(c);
  return key;
}

bool is_id_name(std::string_view name) {
  if (name.size() < 2 || !equals_word(name.substr(name.size() - 2), "id")) return false;
  if (name.size() == 2) return true;
  const char before = name[name.size() - 3];
  const bool in_word = is_letter(before) || (before & 0x80) != 0;
  return !in_word || (before == to_lower(before) && name[name.size() - 2] == 'I');
}

bool is_truth_name(std::string_view name) {
  return equals_word(name, "class") || equals_word(name, "label") || equals_word(name, "target");
}

std::string positional_name(std::int64_t column) {
  return fmt::format("x{}", column + 1);
}

void make_names_unique(TableInfo& table) {
  std::unordered_set<std::string> taken;
  std::vector<std::int64_t> unsettled;
  for (std::int64_t i = 0; i < std::ssize(table.columns); ++i) {
    const std::string& name = table.columns[i].name;
    if (name.empty() || !taken.insert(name).second) unsettled.push_back(i);
  }
  std::unordered_map<std::string, std::int64_t> copies;
  std::vector<std::string> renamed;
  for (const std::int64_t i : unsettled) {
    std::string& name = table.columns[i].name;
    const bool repeated = !name.empty();
    if (!repeated)
      name = table.columns[i].declared == Declared::row_names ? "id" : positional_name(i);
    const std::string stem = name;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", stem, ++copies[stem] + 1);
    if (repeated) renamed.push_back(name);
  }
  if (!renamed.empty()) table.notes.push_back("repeated names are numbered: " + shown(renamed));
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string result = "\"";
  while (!text.empty() && result.size() <= longest) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
    if (size <= 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      result += fmt::format("\\x{:02x}", *bytes_of(text));
      text.remove_prefix(1);
    } else {
      result += text.substr(0, size);
      text.remove_prefix(size);
    }
  }
  return result + (text.empty() ? "\"" : "...\"");
}

std::string shown(const std::vector<std::string>& names) {
  constexpr std::size_t most = 20;
  std::string result;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    result += (i == 0 ? "" : ", ") + shown(names[i]);
  }
  return names.size() > most ? fmt::format("{} and {} more", result, names.size() - most) : result;
}

std::string shell_word(std::string_view text) {
  const auto safe = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; };
  if (!text.empty() && std::all_of(text.begin(), text.end(), safe)) return std::string{text};
  std::string result = "'";
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < ' ';
    result += c == '\'' ? std::string{"'\\''"} : std::string(1, control ? '?' : c);
  }
  return result + '\'';
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

ColumnIndex::ColumnIndex(const TableInfo& table) : table_(table) {
  for (std::int64_t i = 0; i < std::ssize(table.columns); ++i) {
    by_folded_name_.emplace(folded(table.columns[i].name), i);
  }
}

std::optional<std::int64_t> ColumnIndex::find(const std::string& name) const {
  const auto [first, last] = by_folded_name_.equal_range(folded(name));
  for (auto match = first; match != last; ++match) {
    if (table_.columns[match->second].name == name) return match->second;
  }
  return std::distance(first, last) == 1 ? std::optional{first->second} : std::nullopt;
}

std::vector<std::int64_t> ColumnIndex::select(const std::vector<std::string>& given,
                                              std::string_view option) const {
  std::vector<std::int64_t> columns;
  for (const std::string& name : given) {
    if (const auto column = find(name)) {
      columns.push_back(*column);
      continue;
    }
    const std::size_t before = columns.size();
    while (const auto element = find(fmt::format("{}[{}]", name, columns.size() - before))) {
      columns.push_back(*element);
    }
    if (columns.size() > before) continue;
    const std::size_t dash = name.find('-');
    const std::int64_t first = parse_count(name.substr(0, dash)).value_or(0);
    const std::int64_t last = parse_count(name.substr(dash + 1)).value_or(0);  // npos + 1 is 0
    if (first < 1 || last < first || last > std::ssize(table_.columns)) {
      throw ConfigError{{
          .place = std::string{option},
          .cause = fmt::format("{} has no column {}", table_.name, shown(name)),
          .remedy =
              fmt::format("give a name, such as the nearest one, {}, or a position from 1 to {}",
                          shown(nearest(name)), table_.columns.size()),
      }};
    }
    for (std::int64_t column = first; column <= last; ++column) columns.push_back(column - 1);
  }
  return columns;
}

const std::string& ColumnIndex::nearest(std::string_view name) const {
  constexpr std::size_t compared = 64;
  const std::string key = folded(name).substr(0, compared);
  std::pair<std::size_t, std::int64_t> best{compared + 1, 0};
  for (const auto& [other, column] : by_folded_name_) {
    best = std::min(best, {edit_distance(key, other.substr(0, compared)), column});
  }
  return table_.columns[best.second].name;
}

}  // namespace covey
