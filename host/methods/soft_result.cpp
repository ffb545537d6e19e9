#include "host/methods/soft_result.hpp"

#include <cmath>
#include <ranges>
#include <utility>

#include "host/methods/partition.hpp"
#include "host/methods/scorer.hpp"
#include "host/methods/tiles.hpp"

namespace covey {

Result soft_result(Engine& engine, std::string algorithm, const Centers& centers,
                   const SoftRule& rule, std::span<const double> priors, bool with_distances) {
  const auto partition_rows = [&] {
    return best_partition(engine, centers, label_rows(engine, centers, priors, rule.m),
                          with_distances);
  };
  if (rule.kind == SoftKind::squared) {
    engine.reserve({.shape = centers.shape});
    return make_result(engine, std::move(algorithm), partition_rows());
  }

  // With squared memberships as the pull, the same pass gives the partition coefficient.
  const Scorer scorer{engine,
                      {.rule = {rule.kind, rule.m, 2, rule.m_objective},
                       .shape = centers.shape,
                       .takes_steps = true,
                       .in_float64 = true}};
  Partition partition = partition_rows();
  const std::int64_t k = centers.shape.k;
  const auto cost = engine.allocate<double>(1);
  const auto penalties = engine.upload(penalties_of(priors, rule.m, k));
  scorer.pull(centers, cost.data(), nullptr, priors.empty() ? nullptr : penalties.data());
  const Array<double> words =
      engine.download(scorer.sums().words, k * scorer.sums().record_words());
  const SoftSums sums{words.data(), centers.shape.d};
  double squared_memberships = 0;
  double weight = 0;
  partition.cost = 0;
  partition.is_squared = rule.kind != SoftKind::distance;
  for (std::int64_t c = 0; c < k; ++c) {
    partition.cost += partition.within[c] = sums.record(c)[SoftSums::cost];
    squared_memberships += sums.record(c)[SoftSums::pull];
    weight += sums.record(c)[SoftSums::share];
  }

  Result result = make_result(engine, std::move(algorithm), partition);
  result.objective_name = rule.kind == SoftKind::fuzzy ? "fcm" : "sum_of_distances";
  if (rule.kind != SoftKind::fuzzy) return result;
  result.model.fuzziness = rule.m;
  result.m_objective = rule.m_objective;
  result.model.priors.assign(priors.begin(), priors.end());
  result.partition_coefficient = squared_memberships / weight;
  return result;
}

void set_history(Result& result, const Engine& engine, const SoftRule& rule,
                 std::vector<HistoryEntry> history) {
  if (history.empty()) history.push_back({.evaluations = 1, .seconds = engine.seconds()});
  for (HistoryEntry& entry : history) {
    entry.objective = reported_cost(engine, rule, entry.objective);
  }
  history.back().objective = result.objective;
  result.history = std::move(history);
}

void set_search_history(Result& result, const Engine& engine, const SoftRule& rule,
                        std::vector<HistoryEntry> history) {
  set_history(result, engine, rule, std::move(history));
  double later = result.objective;
  for (HistoryEntry& entry : std::views::reverse(result.history)) {
    if (std::isfinite(entry.objective) && entry.objective > later) later = entry.objective;
    entry.objective = later;
  }
}

}  // namespace covey
