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

// The whole of a short cell, or of an array's: no number's bits are those of a NaN.
std::optional<std::uint64_t> key_of(const Cell& cell) {
  if (cell.text.empty() && !std::isnan(cell.number))
    return std::bit_cast<std::uint64_t>(cell.number);
  if (cell.text.size() > 6) return std::nullopt;
  std::uint64_t key = 0;
  for (const char c : cell.text) key = key << 8 | static_cast<unsigned char>(c);
  return key | (0x7ff8 + cell.text.size()) << 48;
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

CategoryCollector::Seen& CategoryCollector::look_up(Values& values, std::int64_t row,
                                                    const Cell& cell) const {
  std::string buffer;
  const std::string_view text = text_of(cell, buffer);
  auto found = values.find(text);
  if (found == values.end()) {
    found = values.emplace(text, Seen{static_cast<std::int32_t>(values.size()), row}).first;
  }
  return found->second;
}

void CategoryCollector::add(int worker, std::int64_t row, const Cell& cell) {
  constexpr int recent_bits = 6;
  auto& [values, recent] = seen_[worker];
  if (std::ssize(values) > plan_.most_levels) return;
  Seen* seen = nullptr;
  if (const std::optional<std::uint64_t> key = key_of(cell); key && row >= 1 << recent_bits) {
    recent.resize(1 << recent_bits);
    Recent& slot = recent[*key * 0x9e3779b97f4a7c15 >> (64 - recent_bits)];
    if (slot.seen == nullptr || slot.key != *key) slot = {*key, &look_up(values, row, cell)};
    seen = slot.seen;
  } else {
    seen = &look_up(values, row, cell);
  }
  seen->first_row = std::min(seen->first_row, row);
  codes_[row] = seen->code;
}

std::optional<CategoryColumn> CategoryCollector::finish(const Source& source,
                                                        std::span<const int> workers) && {
  std::map<std::string_view, Seen> all;
  for (const auto& [values, recent] : seen_) {
    for (const auto& [text, seen] : values) {
      Seen& merged = all.try_emplace(text, seen).first->second;
      merged.first_row = std::min(merged.first_row, seen.first_row);
    }
  }
  if (std::ssize(all) > plan_.most_levels) return std::nullopt;

  const TableColumn& column = source.info().columns[column_];
  // Some formats hand truth values over as numbers.
  const bool names_bits = plan_.role == Role::category && column.declared == Declared::boolean;
  std::map<std::string, std::vector<Seen*>> spellings;
  for (auto& [text, seen] : all) {
    seen.code = CategoryColumn::missing;
    try {
      if (is_missing_text(text, plan_.spells_missing ? Declared::text : column.declared)) continue;
      const bool is_bit = names_bits && (text == "0" || text == "1");
      spellings[is_bit ? (text == "1" ? "true" : "false") : level_of(text)].push_back(&seen);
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
  for (const auto& [values, recent] : seen_) {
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
