#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace covey {

using Words = std::vector<std::string>;
using Numbers = std::vector<double>;
using Points = std::vector<Numbers>;

/// std::monostate means that the option is not set.
using Value =
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Words, Numbers, Points>;

enum class Type : std::uint8_t {
  boolean,
  integer,
  number,
  bytes,  ///< an integer that may have a unit, such as 512MB
  text,
  choice,  ///< one of the names that its binding lists
  choice_or_path,
  path,
  paths,
  column,
  columns,
  words,
  numbers,
  points,
};

constexpr bool holds_paths(Type type) {
  return type == Type::choice_or_path || type == Type::path || type == Type::paths;
}

constexpr bool holds_columns(Type type) {
  return type == Type::column || type == Type::columns;
}

/// Such as the position of a column, or a seed.
constexpr bool takes_numbers_as_words(Type type) {
  return holds_columns(type) || type == Type::words;
}

inline constexpr double max_count = std::numeric_limits<std::int32_t>::max();

/// The objects of a config. `top` is the outermost one.
enum class Block : std::uint8_t {
  data,
  generate,
  preprocess,
  algorithm,
  detect,
  top,
  compute,
  output
};

/// What a user may write. An option's default, its choices and who takes it follow from where it is
/// bound to a struct (see Binder).
struct Option {
  /// Unique. With hyphens for underscores, it is the flag.
  std::string_view name;
  Block block = Block::top;
  Type type = Type::text;
  std::string_view help;
  /// Inclusive limits on a number, or on each number of a list.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  /// The word that users write for what a struct holds as 0.
  std::string_view zero;
  /// Another word that may stand in place of a number, and stays a word.
  std::string_view word;
  /// The key within the block, where that is not the name.
  std::string_view key_in_block;
  /// The flag, where that does not follow from the name.
  std::string_view own_flag;
  /// Users must choose; the struct's default is not offered.
  bool required = false;

  std::string_view key() const { return key_in_block.empty() ? name : key_in_block; }
  std::string flag() const;
  std::string pointer() const;
};

std::span<const Option> option_table();

/// Throws std::logic_error if the table has no such option.
const Option& option_named(std::string_view name);

struct BlockInfo {
  Block block;
  std::string_view pointer;
  std::string_view title;
};

/// In the order of Block.
std::span<const BlockInfo> blocks();

inline const BlockInfo& info_of(Block block) {
  return blocks()[static_cast<std::size_t>(block)];
}

}  // namespace covey
