#pragma once

#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

struct Summary {
  std::vector<std::int64_t> rows;
  std::vector<double> weights;
};

/// About `count` rows, weighted so that any k centres cost on them about what they cost on all. A
/// row is the likelier to be taken the farther it is from some rough centres, and the lighter its
/// cluster (Bachem, Lucic and Krause, 2017), so that outliers and small clusters are not missed.
Summary summarise(Engine& engine, std::int64_t count, std::int64_t k, std::uint64_t seed);

}  // namespace covey
