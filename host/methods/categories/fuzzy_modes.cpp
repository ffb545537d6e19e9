#include "host/methods/categories/fuzzy_modes.hpp"

#include <algorithm>

#include "host/methods/categories/centroid_passes.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/descent.hpp"
#include "host/methods/metrics/model_costs.hpp"
#include "host/methods/refill.hpp"
#include "host/methods/starts.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {
namespace {

struct Restart {
  DescentOutcome outcome;
  Shares shares;
  Array<double> start;
};

/// Descends from batches of centroids, and counts the passes.
struct Descents {
  Engine& engine;
  const FuzzyKModes& method;
  const CategoryTable& table;
  CentroidPasses& passes;
  std::int64_t evaluations = 0;

  /// The best, and its number.
  std::pair<Restart, std::int64_t> best_from(const std::vector<Shares>& starts,
                                             std::int64_t max_iter) {
    const CentroidBatch centroids = passes.start_batch(std::ssize(starts));
    for (std::int64_t set = 0; set < centroids.sets; ++set) {
      engine.upload(centroids.at(set), starts[set].data(), centroids.set_size());
    }
    const auto states = engine.zeros<DescentState>(centroids.sets);
    const steps::CloseDescentPass close{.shape = {centroids.sets, method.k},
                                        .costs = passes.costs(),
                                        .idle = passes.idle(),
                                        .states = states.data(),
                                        .max_iter = max_iter,
                                        .tol = method.tol};
    const auto step = [&] {
      passes.pass(centroids, /*pulls=*/true);
      engine.for_each({close, passes.move(centroids, method.centroids == Centroids::hard)});
    };
    const std::vector<DescentOutcome> outcomes =
        repeat_pass(engine, step, states, {.max_iter = max_iter, .stage = "fuzzy k-modes"});
    evaluations += passes_of(outcomes);
    const std::int64_t best = best_of(outcomes);
    return {{outcomes[best], passes.download(centroids, best)}, best};
  }

  Restart best_from(const Centers& starts) {
    const auto [sets, k, d] = starts.shape;
    std::vector<Shares> shares(sets);
    for (std::int64_t set = 0; set < sets; ++set)
      shares[set] = table.shares_of(engine.download(starts.at(set, 0), k * d));
    auto [best, set] = best_from(shares, method.max_iter);
    best.start = engine.download(starts.at(set, 0), k * d);
    return best;
  }

  Model model_of(const Restart& restart) const {
    return table.model_of(restart.shares, restart.start, method.centroids == Centroids::hard);
  }

  /// Two modes that meet never part. This moves those that lead no row to far rows, as k-means
  /// does, and goes on. Returns whether that lowered the cost.
  bool relocate(Restart& restart) {
    std::vector<HistoryEntry>& history = restart.outcome.history;
    if (!restart.outcome.converged || std::ssize(history) > method.max_iter || engine.must_stop())
      return false;
    if (std::ranges::count(passes.score(restart.shares).members, 0) == 0) return false;
    const Model model = model_of(restart);
    const Partition partition = ModelCosts{engine, model}.partition();
    const std::int64_t d = engine.rows().d;
    for (const steps::Refill& refill :
         choose_refills(engine, method.k, partition.labels, partition.distances)) {
      const FetchedRows row = engine.fetch({refill.row});
      for (std::int64_t f = 0; f < d; ++f) partition.centers[refill.label * d + f] = row.at(0, f);
    }
    Restart next =
        best_from({table.shares_of(partition.centers)}, method.max_iter - std::ssize(history))
            .first;
    if (best_of(std::array{restart.outcome, next.outcome}) == 0) return false;
    for (const HistoryEntry& entry : next.outcome.history) {
      history.push_back(
          {std::ssize(history), std::ssize(history) + 1, entry.objective, entry.seconds});
    }
    restart.outcome.converged = next.outcome.converged;
    restart.shares = std::move(next.shares);
    return true;
  }
};

}  // namespace

Result fit_centroids(Engine& whole, Engine& trained, const FuzzyKModes& method,
                     const Settings& settings) {
  const Rows& rows = trained.rows();
  const std::int64_t n_init = restarts(method, rows.n, rows.d);
  CategorySeeder seeder{trained, trained.data().dissimilarity(), method.init, method.centers,
                        settings.seed};
  const CategoryTable table{trained, method.k, seeder};
  CentroidPasses passes{trained, table, method.fuzziness, n_init};
  const std::int64_t batch = std::min(passes.most_sets(), batch_sets(trained, method.k));

  Descents descents{trained, method, table, passes};
  Restart best;
  double batch_seconds = 0;
  for (std::int64_t first = 0; first < n_init; first += batch) {
    if (first > 0 && trained.must_stop(batch_seconds)) break;
    const double started = trained.seconds();
    const Shape shape{std::min(batch, n_init - first), method.k, rows.d};
    const auto starts = trained.allocate<double>(shape.values());
    seeder.seed({starts.data(), shape}, first);
    Restart found = descents.best_from(Centers{starts.data(), shape});
    if (first == 0 || best_of(std::array{best.outcome, found.outcome}) == 1)
      best = std::move(found);
    batch_seconds = trained.seconds() - started;
  }

  while (descents.relocate(best)) {
  }
  Model model = descents.model_of(best);
  model.algorithm = "fuzzy-kmodes";
  model.fuzziness = method.fuzziness;
  const bool is_sample = &whole != &trained;
  const PassTotals totals =
      is_sample ? CentroidPasses{whole, table, method.fuzziness, 1}.score(best.shares)
                : passes.score(best.shares);
  Result result = centroid_result(whole, model, totals, totals.within, settings.distances);
  result.objective_name = "fuzzy_mismatches";
  result.history = std::move(best.outcome.history);
  if (result.history.empty())
    result.history.push_back(
        {.evaluations = 1, .objective = result.objective, .seconds = whole.seconds()});
  if (!is_sample) result.history.back().objective = result.objective;
  result.iterations = result.history.back().iteration;
  result.converged = best.outcome.converged;
  result.evaluations = descents.evaluations;
  result.n_init = n_init;
  return result;
}

}  // namespace covey
