#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/pixel_coding.hpp"

namespace covey {

/// What becomes of a row with a missing feature.
enum class Missing : std::uint8_t { drop, mean, median, error };

/// The columns that become one feature each, which holds the index of the cell's category.
enum class Categories : std::uint8_t {
  none,
  text,  ///< text, truth values, and those named in ReadOptions::categorical
  all,
};

/// How texts become features.
struct TextOptions {
  /// Empty for a folder, and for data that is not text.
  std::string column;
  /// A term is kept if it is in at least this many texts, and in at most this share of them.
  std::int64_t min_df = 2;
  double max_df = 0.95;
  std::int64_t max_features = 20'000;
  std::vector<std::string> stop_words{"english"};
};

/// A column is given by its name, in any letter case, or by its position from 1.
/// Whatever is empty or unset is worked out from the file.
struct ReadOptions {
  /// Files or glob patterns, read as one data set in this order. "-" is standard input.
  std::vector<std::string> paths;

  /// The only columns that become features.
  std::vector<std::string> columns;
  std::vector<std::string> ignore;
  /// For the id and the truth, "none" means that there is no such column.
  std::string id_column;
  std::string truth_column;
  std::string weight_column;
  /// Columns that hold categories, even where those look like numbers.
  std::vector<std::string> categorical;
  /// Columns whose text is wanted in Dataset::kept, whatever their role.
  std::vector<std::string> keep_columns;
  Missing missing = Missing::drop;
  /// Whether columns of categories become features, one for each level.
  bool one_hot = false;
  /// Set by the method. Unless it is `none`, `one_hot` has no effect.
  Categories categories = Categories::none;
  TextOptions text;
  /// Throws NeedsDenseRows if what the rows are for cannot take sparse ones. Without it, a format
  /// that may be read either way is read as dense rows.
  std::function<void()> check_sparse;
  /// Whether blanks are sure not to part the cells.
  bool holds_prose = false;

  /// One character, "tab", or "space" for runs of blanks.
  std::string delimiter;
  /// "." or ",".
  std::string decimal;
  std::optional<bool> header;
  /// Lines above the header, or above the first row if there is none.
  std::optional<std::int64_t> skip_lines;
  /// A name that iconv knows. The default is UTF-8.
  std::string encoding;
  /// By default an array keeps its precision and text is read as float64.
  std::optional<DType> dtype;

  /// 0 takes every core.
  int threads = 0;
  /// Bytes. 0 takes what the machine has.
  std::int64_t memory_limit = 0;

  PixelOptions pixels;
};

}  // namespace covey
