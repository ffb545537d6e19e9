#pragma once

#include <string>

#include "covey/result.hpp"
#include "host/methods/pairs/pair_pass.hpp"

namespace covey {

/// Labels every row with its nearest medoid, and fills in all that follows from that.
Result medoid_result(Engine& engine, std::string algorithm, RowNumbers medoids,
                     bool with_distances);

}  // namespace covey
