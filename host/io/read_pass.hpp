#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/columns.hpp"
#include "host/io/plan.hpp"
#include "host/io/source.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {

/// What one reading of the rows yields. Everything has one element for each row.
struct Pass {
  std::vector<ColumnProfile> profiles;
  /// The features that are not categories, with NaN where a cell is missing.
  Matrix numbers;
  bool has_missing = false;
  Array<double> weights;
  /// By column.
  std::map<std::int64_t, TextColumn> texts;
  std::map<std::int64_t, CategoryColumn> categories;
  /// The row and column of the first cell that is not the number it should be.
  std::optional<std::pair<std::int64_t, std::int64_t>> bad_cell;
};

/// Reads the first `parts` parts by the plan, in parallel, and profiles every column on the way.
Pass read_rows(const Source& source, std::size_t parts, const ReadPlan& plan,
               const MemoryBudget& budget, const Threads& threads);

}  // namespace covey
