#pragma once

#include <string>
#include <vector>

#include "host/io/dataset.hpp"

namespace covey {

/// A label, or -1, for each row of the data's matrix. The file has a `cluster` column or only one,
/// and a line for each row read. Lines are matched by the data's ids or by a `row` column where the
/// file has those, and otherwise by their order. A fit's folder stands for its labels.
std::vector<std::int32_t> read_labels(const std::string& path, const Dataset& data, int threads);

/// The same from several files, as the columns of a matrix.
Matrix read_members(const std::vector<std::string>& paths, const Dataset& data, int threads);

}  // namespace covey
