#include "host/methods/polish.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/descent.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/refill.hpp"
#include "host/methods/seeding.hpp"
#include "host/methods/soft_result.hpp"
#include "host/methods/tiles.hpp"
#include "kernels/steps/row_steps.hpp"

namespace covey {
namespace {

/// Local optima lie close together, often one row apart, and a search seldom tells them apart.
/// So copies of the set, each nudged towards random rows, descend beside it, and the best takes its
/// place. Returns the passes spent.
std::int64_t try_neighbours(Engine& engine, const Centers& centers, ScorerOptions options,
                            std::int64_t budget, std::uint64_t seed) {
  constexpr std::int64_t passes_each = 25;
  const auto [one, k, d] = centers.shape;
  options.shape = {std::min<std::int64_t>(budget / passes_each, 32), k, d};
  options.takes_steps = true;
  if (options.shape.sets < 2 || k == 1 || engine.must_stop()) return 0;
  const auto values = engine.allocate<double>(options.shape.values());
  const Centers copies{values.data(), options.shape};
  seed_forgy(engine, copies, {.seed = ~seed});
  const Array<double> nudged = engine.download(copies.values, values.size());
  const Array<double> best = engine.download(centers.values, k * d);
  for (std::int64_t c = 0; c < options.shape.centers(); ++c) {
    const std::int64_t copy = c / k;
    const double share = 0.5 * static_cast<double>(copy) / static_cast<double>(options.shape.sets);
    for (std::int64_t f = 0; f < d; ++f) {
      nudged[c * d + f] = std::lerp(best[c % k * d + f], nudged[c * d + f], share);
    }
    center_form(engine).impose(&nudged[c * d], d);
  }
  engine.upload(copies.values, nudged.data(), values.size());

  const std::vector<DescentOutcome> outcomes =
      descend(engine, {engine, options}, copies,
              {.max_iter = passes_each - 1, .tol = 1e-6, .relocation = seed, .stage = "polishing"});
  const Array<double> winner = engine.download(copies.at(best_of(outcomes), 0), k * d);
  engine.upload(centers.values, winner.data(), k * d);
  return passes_of(outcomes);
}

Polished converge(Engine& engine, const Centers& centers, const ScorerOptions& options,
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

/// Those that have no row of any weight.
std::int64_t count_empty(const Engine& engine, const Result& result) {
  const Rows& rows = engine.data().rows();
  if (rows.weights == nullptr) return std::ranges::count(result.sizes, 0);
  std::vector<char> has_rows(result.sizes.size());
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weights[row] > 0) has_rows[result.labels[row]] = 1;
  }
  return std::ranges::count(has_rows, 0);
}

/// Returns whether any centre with no rows found one to move to.
bool refill(Engine& engine, const Centers& centers) {
  const std::int64_t k = centers.shape.k;
  const Partition partition =
      best_partition(engine, centers, label_rows(engine, centers), /*with_distances=*/true);
  const std::vector<steps::Refill> refills =
      choose_refills(engine, k, partition.labels, partition.distances);
  std::vector<std::int64_t> chosen(k, -1);
  for (const steps::Refill& one : refills) chosen[one.label] = one.row;
  const Buffer<std::int64_t> numbers = engine.upload(chosen);
  engine.for_each({steps::GatherRows{engine.rows(), numbers.data(), k, centers.values}});
  return !refills.empty();
}

}  // namespace

Polished polish(Engine& engine, const Centers& centers, const ScorerOptions& options,
                std::int64_t budget, std::uint64_t seed) {
  const std::int64_t spent = try_neighbours(engine, centers, options, budget - budget / 5, seed);
  Polished polished = converge(engine, centers, options, budget - spent, seed);
  polished.evaluations += spent;
  return polished;
}

Result result_with_no_empty_cluster(Engine& engine, const std::string& algorithm,
                                    const Centers& centers, const SoftRule& rule,
                                    bool with_distances) {
  for (;;) {
    Result result = soft_result(engine, algorithm, centers, rule, {}, with_distances);
    const std::int64_t empty = rule.kind == SoftKind::fuzzy ? 0 : count_empty(engine, result);
    if (empty > 0 && refill(engine, centers)) continue;
    warn_of_empty_clusters(result, empty);
    return result;
  }
}

}  // namespace covey
