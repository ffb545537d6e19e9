#include "host/methods/polish.hpp"

#include <algorithm>

#include "host/methods/descent.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/refill.hpp"
#include "host/methods/tiles.hpp"

namespace covey {

Polished polish(Engine& engine, const Centers& centers, const ScorerOptions& options,
                std::int64_t budget, std::uint64_t seed) {
  const std::int64_t max_iter = std::min<std::int64_t>(budget - 1, 1000);
  if (max_iter < 1) return {};
  if (options.rule.kind == SoftKind::squared) {
    engine.reserve({.shape = centers.shape, .sums = engine.sum_layout(), .many_passes = true});
    const auto labels = engine.allocate<std::int32_t>(engine.rows().n);
    const LloydOutcome outcome = run_lloyd(engine, centers, labels, {max_iter}).front();
    return {std::ssize(outcome.passes), outcome.converged};
  }
  const Scorer scorer{
      engine,
      {.rule = options.rule, .shape = centers.shape, .takes_steps = true, .reach = options.reach}};
  const DescentOutcome outcome = descend(engine, scorer, centers,
                                         {.max_iter = max_iter,
                                          .tol = scorer.dtype() == DType::float32 ? 1e-7 : 1e-11,
                                          .relocation = seed,
                                          .stage = "polishing"})
                                     .front();
  return {std::ssize(outcome.history), outcome.converged};
}

std::int64_t fill_empty_clusters(Engine& engine, const Centers& centers) {
  const Rows& rows = engine.data().rows();
  const std::int64_t k = centers.shape.k;
  engine.reserve({.shape = centers.shape});
  for (;;) {
    const Buffer<std::int32_t> labels = label_rows(engine, centers);
    std::vector<char> has_rows(k);
    for (std::int64_t row = 0; const std::int32_t label : engine.on_host(labels)) {
      if (rows.weight(row++) > 0) has_rows[label] = 1;
    }
    const std::int64_t empty = std::ranges::count(has_rows, 0);
    if (empty == 0) return 0;
    const Partition partition = best_partition(engine, centers, labels, /*with_distances=*/true);
    const std::vector<steps::Refill> refills =
        choose_refills(engine.data(), k, partition.labels, partition.distances);
    if (refills.empty()) return empty;
    std::vector<std::int64_t> chosen(k, -1);
    for (const steps::Refill& refill : refills) chosen[refill.label] = refill.row;
    const Buffer<std::int64_t> numbers = engine.upload(chosen);
    engine.for_each({steps::GatherRows{engine.rows(), numbers.data(), k, centers.values}});
  }
}

}  // namespace covey
