#include "host/methods/categories/fuzzy_modes.hpp"

#include <algorithm>

#include "host/methods/categories/centroid_passes.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/descent.hpp"
#include "host/methods/starts.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {
namespace {

struct Restart {
  DescentOutcome outcome;
  Shares shares;
  Array<double> start;
};

/// Runs a batch of restarts, adds their passes to `evaluations`, and returns the best.
Restart best_of_batch(Engine& engine, const FuzzyKModes& method, const CategoryTable& table,
                      CentroidPasses& passes, const Centers& starts, std::int64_t& evaluations) {
  const auto [sets, k, d] = starts.shape;
  const CentroidBatch centroids = passes.start_batch(sets);
  for (std::int64_t set = 0; set < sets; ++set) {
    const Shares shares = table.shares_of(engine.download(starts.at(set, 0), k * d));
    engine.upload(centroids.at(set), shares.data(), std::ssize(shares));
  }
  const auto states = engine.zeros<DescentState>(sets);
  const steps::CloseDescentPass close{.shape = starts.shape,
                                      .costs = passes.costs(),
                                      .idle = passes.idle(),
                                      .states = states.data(),
                                      .max_iter = method.max_iter,
                                      .tol = method.tol};
  const auto step = [&] {
    passes.pass(centroids, /*pulls=*/true);
    engine.for_each({close, passes.move(centroids, method.centroids == Centroids::hard)});
  };
  const std::vector<DescentOutcome> outcomes =
      repeat_pass(engine, step, states, {.max_iter = method.max_iter, .stage = "fuzzy k-modes"});
  evaluations += passes_of(outcomes);
  const std::int64_t best = best_of(outcomes);
  return {outcomes[best], passes.download(centroids, best),
          engine.download(starts.at(best, 0), k * d)};
}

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

  Restart best;
  std::int64_t evaluations = 0;
  double batch_seconds = 0;
  for (std::int64_t first = 0; first < n_init; first += batch) {
    if (first > 0 && trained.must_stop(batch_seconds)) break;
    const double started = trained.seconds();
    const Shape shape{std::min(batch, n_init - first), method.k, rows.d};
    const auto starts = trained.allocate<double>(shape.values());
    seeder.seed({starts.data(), shape}, first);
    Restart found =
        best_of_batch(trained, method, table, passes, {starts.data(), shape}, evaluations);
    if (first == 0 || best_of(std::array{best.outcome, found.outcome}) == 1)
      best = std::move(found);
    batch_seconds = trained.seconds() - started;
  }

  Model model = table.model_of(best.shares, best.start, method.centroids == Centroids::hard);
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
  result.evaluations = evaluations;
  result.n_init = n_init;
  return result;
}

}  // namespace covey
