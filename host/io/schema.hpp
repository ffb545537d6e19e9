#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/io/pixel_coding.hpp"

namespace covey {

/// One column of a file that becomes one feature, or one for each level.
struct SchemaColumn {
  std::string name;
  /// What stands in for a missing cell: a number, or the index of a level. Without it the row is
  /// left out.
  std::optional<double> fill;
  /// Empty unless the column holds categories. Under one-hot coding, any other value gives zeros.
  std::vector<std::string> levels;
  /// Whether the column is one feature: the index of its level, or `unseen`. The empty level then
  /// stands for missing cells.
  bool indexed = false;

  static constexpr double unseen = -1;

  /// The number of its features.
  std::int64_t width() const { return indexed || levels.empty() ? 1 : std::ssize(levels); }

  friend bool operator==(const SchemaColumn&, const SchemaColumn&) = default;
};

/// For texts, whose schema has a column for each term.
struct Vocabulary {
  /// Where the texts were.
  std::string column;
  /// The texts of the fit, and how many of them hold each term.
  std::int64_t documents = 0;
  std::vector<std::int64_t> frequencies;

  friend bool operator==(const Vocabulary&, const Vocabulary&) = default;
};

/// How a file became a matrix. A model stores it, so that new files are read the same way.
struct Schema {
  /// In the order of the features.
  std::vector<SchemaColumn> columns;
  /// Empty if there was none.
  std::string id_column;
  /// False if the file had no header, so that the names (x1, x2, ...) are only positions.
  bool named = true;
  /// The file's number of columns, features or not. Positions hold only in a file as wide.
  std::int64_t width = 0;
  std::optional<Vocabulary> vocabulary;
  /// Set if the rows were the pixels of one image.
  std::optional<PixelCoding> pixels;

  /// A column's name, or "name=level" for each of its one-hot levels.
  std::vector<std::string> feature_names() const {
    std::vector<std::string> names;
    for (const SchemaColumn& column : columns) {
      if (column.indexed || column.levels.empty()) {
        names.push_back(column.name);
        continue;
      }
      for (const std::string& level : column.levels) names.push_back(column.name + '=' + level);
    }
    return names;
  }

  /// The features that are indices of levels. No column beside them is one-hot coded.
  std::vector<std::int64_t> categorical() const {
    std::vector<std::int64_t> features;
    for (std::int64_t i = 0; i < std::ssize(columns); ++i) {
      if (columns[i].indexed) features.push_back(i);
    }
    return features;
  }

  friend bool operator==(const Schema&, const Schema&) = default;
};

}  // namespace covey
