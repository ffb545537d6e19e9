#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// One feature of the rows of positive weight.
struct SortedColumn {
  /// By rising value.
  std::vector<std::int32_t> rows;
  /// Each distinct value, and the place in `rows` at which it ends.
  std::vector<double> values;
  std::vector<std::int32_t> ends;
};

/// Sorts these features on the host, a few at a time, and visits them in order. If it `may_stop`,
/// it leaves out the rest once the fit has to end.
void for_sorted_columns(
    Engine& engine, std::span<const std::int64_t> features, bool may_stop,
    const std::function<void(std::int64_t feature, const SortedColumn&)>& visit);

}  // namespace covey
