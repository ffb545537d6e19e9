#include "host/methods/pairs/central_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace covey {

RowNumbers central_rows(Engine& engine, const RowList& members, std::int64_t k) {
  Pairs pairs{unsquared(engine), members.set(), members.set()};
  const Array<double> totals = sum_over_targets(engine, "seeding", seeding_share, pairs);
  if (totals.empty()) return {};
  std::vector<double> factors(members.size());
  for (std::int64_t place = 0; place < members.size(); ++place) {
    if (totals[place] > 0)
      factors[place] = engine.data().rows().weight(members[place]) / totals[place];
  }
  pairs.queries_are_columns = true;
  const Array<double> scores = sum_over_targets(engine, "seeding", seeding_share, pairs, factors);
  if (scores.empty()) return {};

  RowNumbers order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int64_t place) { return std::pair{scores[place], place}; });
  RowNumbers chosen;
  RowNumbers repeats;
  // Equal rows have equal scores, so only a run of those needs comparing.
  for (auto run = order.begin(); run != order.end() && std::ssize(chosen) < k;) {
    RowNumbers tied;
    for (const double score = scores[*run]; run != order.end() && scores[*run] == score; ++run) {
      tied.push_back(members[*run]);
    }
    const FetchedRows rows = engine.fetch(tied);
    RowNumbers distinct;
    for (std::int64_t i = 0; i < rows.size() && std::ssize(chosen) < k; ++i) {
      const bool is_new = std::ranges::none_of(
          distinct, [&](std::int64_t earlier) { return rows.compare_values(earlier, i) == 0; });
      if (is_new) distinct.push_back(i);
      (is_new ? chosen : repeats).push_back(tied[i]);
    }
  }
  chosen.insert(chosen.end(), repeats.begin(), repeats.end());
  chosen.resize(std::min(k, std::ssize(chosen)));
  return chosen;
}

}  // namespace covey
