#pragma once

#include "kernels/backend.hpp"

namespace covey {

/// The specification of PairReduce, one pair at a time.
bool reduce_pairs_plainly(const Rows& rows, const PairReduce& call);

}  // namespace covey
