#include "host/io/collectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "host/io/cells.hpp"
#include "host/io/column_profile.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

// An array's cells have no text, so theirs is written into `buffer`.
std::string_view text_of(const Cell& cell, std::string& buffer) {
  if (!cell.text.empty() || std::isnan(cell.number)) return cell.text;
  buffer = fmt::format("{}", cell.number);
  return buffer;
}

// pandas writes the code 3 as 3.0 once its column has a missing cell.
std::string level_of(std::string_view text) {
  const bool is_whole = text.ends_with(".0") && parse_count(text.substr(0, text.size() - 2));
  return normalized(is_whole ? text.substr(0, text.size() - 2) : text);
}

}  // namespace

void TextCollector::add(std::size_t part, std::int64_t row, const Cell& cell) {
  std::string buffer;
  ends_[row] = std::ssize(pieces_[part].append(text_of(cell, buffer)));
}

TextColumn TextCollector::finish(const Source& source) && {
  std::size_t bytes = 0;
  for (const std::string& piece : pieces_) bytes += piece.size();
  TextColumn result{source.info().columns[column_].name, Array<char>{bytes}, ends_};
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Source::Part& part = source.parts()[i];
    const std::string piece = std::move(pieces_[i]);
    std::copy(piece.begin(), piece.end(), result.text.data() + offset);
    for (std::int64_t row = 0; row < part.block.rows; ++row) ends_[part.first_row + row] += offset;
    offset += std::ssize(piece);
  }
  return result;
}

bool are_distinct(const TextColumn& column) {
  // Most ids count upward, which shows them distinct without a table.
  const auto key = [&](std::int64_t row) { return std::pair{column[row].size(), column[row]}; };
  std::int64_t rising = 1;
  while (rising < column.size() && key(rising - 1) < key(rising)) ++rising;
  if (rising >= column.size()) return true;

  std::vector<std::int64_t> slots(std::bit_ceil<std::size_t>(column.size() * 3 / 2 + 1), -1);
  for (std::int64_t row = 0; row < column.size(); ++row) {
    if (is_missing(column[row])) continue;
    std::size_t slot = std::hash<std::string_view>{}(column[row]);
    for (; slots[slot &= slots.size() - 1] >= 0; ++slot) {
      if (column[slots[slot]] == column[row]) return false;
    }
    slots[slot] = row;
  }
  return true;
}

void CategoryCollector::add(int worker, std::int64_t row, const Cell& cell) {
  Values& values = seen_[worker];
  if (std::ssize(values) > most_levels_) return;
  std::string buffer;
  const std::string_view text = text_of(cell, buffer);
  auto found = values.find(text);
  if (found == values.end()) {
    found = values.emplace(text, Seen{static_cast<std::int32_t>(values.size()), row}).first;
  }
  found->second.first_row = std::min(found->second.first_row, row);
  codes_[row] = found->second.code;
}

std::optional<CategoryColumn> CategoryCollector::finish(const Source& source,
                                                        std::span<const int> workers) && {
  std::map<std::string_view, Seen> all;
  for (const Values& values : seen_) {
    for (const auto& [text, seen] : values) {
      Seen& merged = all.try_emplace(text, seen).first->second;
      merged.first_row = std::min(merged.first_row, seen.first_row);
    }
  }
  if (std::ssize(all) > most_levels_) return std::nullopt;

  const TableColumn& column = source.info().columns[column_];
  std::map<std::string, std::vector<Seen*>> spellings;
  for (auto& [text, seen] : all) {
    seen.code = CategoryColumn::missing;
    try {
      if (!is_missing_text(text, column.declared)) spellings[level_of(text)].push_back(&seen);
    } catch (RowFault& fault) {
      fault.column = column_;
      source.fail_at(seen.first_row, [&](std::span<const Cell>) { return fault; });
    }
  }
  CategoryColumn result{.name = column.name, .codes = codes_};
  for (const auto& [level, texts] : spellings) {
    for (Seen* seen : texts) seen->code = static_cast<std::int32_t>(result.levels.size());
    result.levels.push_back(level);
  }

  std::vector<std::vector<std::int32_t>> recode;
  for (const Values& values : seen_) {
    recode.emplace_back(values.size());
    for (const auto& [text, seen] : values) recode.back()[seen.code] = all.at(text).code;
  }
  for (std::size_t i = 0; i < workers.size(); ++i) {
    const Source::Part& part = source.parts()[i];
    for (std::int32_t& code : std::span{codes_.data() + part.first_row,
                                        codes_.data() + part.first_row + part.block.rows}) {
      code = recode[workers[i]][code];
    }
  }
  return result;
}

}  // namespace covey
