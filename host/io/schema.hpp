#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace covey {

/// One column of a file that becomes one feature, or one for each level.
struct SchemaColumn {
  std::string name;
  /// What stands in for a missing cell: a number, or the index of a level. Without it the row is
  /// left out.
  std::optional<double> fill;
  /// Empty unless the column is one-hot coded. Any other value gives zeros.
  std::vector<std::string> levels;

  friend bool operator==(const SchemaColumn&, const SchemaColumn&) = default;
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

  /// A column's name, or "name=level" for each of its levels.
  std::vector<std::string> feature_names() const {
    std::vector<std::string> names;
    for (const SchemaColumn& column : columns) {
      if (column.levels.empty()) names.push_back(column.name);
      for (const std::string& level : column.levels) names.push_back(column.name + '=' + level);
    }
    return names;
  }

  friend bool operator==(const Schema&, const Schema&) = default;
};

}  // namespace covey
