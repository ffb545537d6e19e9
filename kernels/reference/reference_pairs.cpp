#include "kernels/reference/reference_pairs.hpp"

#include <vector>

#include "kernels/pair_reduce.hpp"

namespace covey {
namespace {

double distance(const Rows& rows, const Pairs& pairs, std::int64_t query, std::int64_t target) {
  if (pairs.metric.kind == Dissimilarity::Kind::given) return pairs.given(rows, query, target);
  return pairs.metric(RowOf{rows, pairs.queries[query]}, RowOf{rows, pairs.targets[target]},
                      rows.d);
}

template <class Fold>
void reduce(const Rows& rows, const Pairs& pairs, std::int64_t query, const Fold& fold) {
  double running = fold.open(query);
  for (std::int64_t target = 0; target < pairs.targets.count; ++target) {
    const double weight = fold.weight(rows, pairs.targets, target);
    fold.add(query, target, fold.term(weight, distance(rows, pairs, query, target)), running);
    if (fold.ends_run(target, pairs.targets.count)) fold.close(query, target, running);
  }
}

void reduce(const Rows& rows, const Pairs& pairs, std::int64_t query, const SwapGains& swaps) {
  std::int64_t gain = 0;
  std::vector<std::int64_t> losses(swaps.k);
  for (std::int64_t target = 0; target < pairs.targets.count; ++target) {
    const SwapGains::Costs costs = swaps.costs(target, rows.weight(pairs.targets[target]));
    const double between = distance(rows, pairs, query, target);
    if (swaps.kept != nullptr) swaps.kept[target * SwapGains::few + query] = between;
    const double cost = costs.at(between);
    gain += costs.gain(cost);
    if (swaps.k > 0) losses[swaps.owners[target]] += costs.loss(cost);
  }
  swaps.conclude(query, gain, [&](std::int32_t center) { return losses[center]; });
}

}  // namespace

bool reduce_pairs_plainly(const Rows& rows, const PairReduce& call) {
  const std::int64_t queries = call.pairs.queries.count;
  const std::int64_t between_looks = ceil_div(1 << 24, call.pairs.targets.count * rows.d);
  for (std::int64_t query = 0; query < queries; ++query) {
    if (query % between_looks == 0 && !call.goes_on(query, queries)) return false;
    std::visit([&](const auto& one) { reduce(rows, call.pairs, query, one); }, call.reduction);
  }
  return true;
}

}  // namespace covey
