#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "covey/error.hpp"
#include "host/io/column_profile.hpp"
#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"
#include "host/io/table.hpp"

namespace covey {

enum class Role : std::uint8_t { feature, one_hot, category, id, truth, weight, ignored, left_out };

/// Whether such a column's features come from its levels.
constexpr bool has_levels(Role role) {
  return role == Role::one_hot || role == Role::category;
}

struct ColumnPlan {
  ColumnType type = ColumnType::empty;
  Role role = Role::left_out;
  /// For a feature or the weight.
  NumberFormat format;
  /// Whether the cells are wanted as they are written.
  bool keep_text = false;
  /// The cells are coded as categories, unless they have more levels than this.
  std::int64_t most_levels = 0;
  /// Whether NA and the like are levels, which a model may know.
  bool spells_missing = false;

  friend bool operator==(const ColumnPlan&, const ColumnPlan&) = default;
};

/// What becomes of each column of a table.
struct ReadPlan {
  std::vector<ColumnPlan> columns;
  /// Columns, of numbers or categories, in the order of the features.
  std::vector<std::int64_t> features;
  std::vector<std::int64_t> kept;
  /// The decimal mark of most numbers.
  char point = '.';
  DType dtype = DType::float64;

  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Why the table cannot be used.
  std::optional<Problem> refusal;

  /// The column with a role that only one can have.
  std::optional<std::int64_t> find(Role role) const;

  bool reads_as(const ReadPlan& other) const {
    return columns == other.columns && features == other.features && point == other.point;
  }
};

/// Applies the column rules of docs/data.md to a table of `rows` rows, of which `profiles` may
/// cover only some. `schema`, unless null, gives the features.
ReadPlan plan_columns(const TableInfo& table, std::int64_t rows,
                      const std::vector<ColumnProfile>& profiles, const ReadOptions& options,
                      const Schema* schema);

}  // namespace covey
