#pragma once

#include "host/methods/pairs/pair_pass.hpp"

namespace covey {

/// Park and Jun's start: the k members j of least sum over i of e(i, j) / (i's total distance),
/// with equal rows only once while there are others. There are fewer only if there are too few
/// members, and none if half the time limit came first.
RowNumbers central_rows(Engine& engine, const RowList& members, std::int64_t k);

}  // namespace covey
