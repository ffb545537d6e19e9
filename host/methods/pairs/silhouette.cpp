#include "host/methods/pairs/silhouette.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/pairs/pair_pass.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

std::vector<double> silhouette(Engine& engine, std::span<const std::int32_t> labels, std::int64_t k,
                               bool squared) {
  check_given_distances(engine);
  const PreparedRows& data = engine.data();
  const RowList sorted{engine, in_order_of_label(labels, k)};
  std::vector<double> values(labels.size());
  if (sorted.size() == 0) return values;

  std::vector<std::int32_t> groups;
  std::vector<double> totals(k);
  for (const std::int64_t row : sorted.numbers()) {
    groups.push_back(labels[row]);
    totals[labels[row]] += data.given_weight(row);
  }
  // Rows with no direction weigh nothing to the kernels, but cost 1 from every other row.
  std::vector<double> bases(k);
  for (const std::int64_t row : data.directionless()) {
    if (labels[row] >= 0) bases[labels[row]] += data.given_weight(row) / data.cost(1);
  }

  const auto of_rows = engine.upload(groups);
  const auto of_groups = engine.upload(totals);
  const auto added = engine.upload(bases);
  const auto own = engine.allocate<double>(sorted.size());
  const auto other = engine.allocate<double>(sorted.size());
  const Pairs pairs{squared ? data.dissimilarity() : unsquared(engine), sorted.set(), sorted.set()};
  const GroupSums sums{of_rows.data(), of_groups.data(), added.data(), own.data(), other.data()};
  if (!run_pass(engine, "silhouette", beyond_time_limit, {pairs, sums})) return {};

  const double one_row = 1 / RowCounts{weights_of(data.rows())}.per_weight;
  const Array<double> within = engine.on_host(own);
  const Array<double> between = engine.on_host(other);
  for (std::int64_t place = 0; place < sorted.size(); ++place) {
    // One repeat of the row itself is not among the rest of its cluster.
    const double rest = totals[groups[place]] - std::min(data.given_weight(sorted[place]), one_row);
    if (rest <= 0 || std::isinf(between[place])) continue;
    const double a = within[place] / rest;
    const double b = between[place];
    if (a != b) values[sorted[place]] = (b - a) / std::max(a, b);
  }
  for (const std::int64_t row : data.directionless()) values[row] = 0;
  return values;
}

}  // namespace covey
