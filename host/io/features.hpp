// From the columns as read to a matrix without gaps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/columns.hpp"
#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"

namespace covey {

/// Where one column of a schema has been read to.
struct FeatureCells {
  /// Null unless the column holds categories.
  const CategoryColumn* category = nullptr;
  /// Otherwise its column in the matrix of numbers.
  std::int64_t index = 0;
  /// Whether a cell without a value is a category like any other, and so no gap.
  bool indexed = false;

  bool is_missing(const Matrix& numbers, std::int64_t row) const;
};

/// The mean or median of the numbers that are there, or the index of the commonest level.
double typical_value(const Matrix& numbers, const FeatureCells& cells, Missing kind);

/// Fills the gaps of columns that have a fill. Returns the rows that still have one.
std::vector<std::int64_t> fill_gaps(const Matrix& numbers, std::span<const FeatureCells> cells,
                                    const Schema& schema);

/// The numbers with the one-hot features among them, `width` in all. A missing category takes its
/// column's fill, and one that the schema lacks gives zeros and a warning.
Matrix with_one_hot(const Matrix& numbers, std::span<const FeatureCells> cells,
                    const Schema& schema, std::int64_t width, std::vector<std::string>& warnings);

/// A warning if two levels differ only in letter case or a closing full stop.
std::optional<std::string> doubt_levels(const CategoryColumn& category);

/// Closes up the `rows` rows at `data` over those in `left_out`, which ascend.
void remove_rows(void* data, std::int64_t row_bytes, std::int64_t rows,
                 std::span<const std::int64_t> left_out);

}  // namespace covey
