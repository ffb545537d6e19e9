// Columns of categories as features that hold the index of each cell's level.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/io/features.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// The column's levels, by value if all are numbers, and then an empty one if any cell is missing.
std::vector<std::string> indexed_levels(const CategoryColumn& category);

/// That of the numbers, if there are any and it holds every index, and else the narrowest that
/// does.
DType type_for_indices(const Matrix& numbers, const Schema& schema);

/// The numbers with the indices among them. A level that the schema lacks is SchemaColumn::unseen,
/// with a warning.
Matrix with_indices(const Matrix& numbers, std::span<const FeatureCells> cells,
                    const Schema& schema, const Threads& threads,
                    std::vector<std::string>& warnings);

/// Warns of columns in which so few cells are equal that they can hardly be categories.
void doubt_categories(const Schema& schema, std::int64_t rows, std::vector<std::string>& warnings);

}  // namespace covey
