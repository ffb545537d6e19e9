#include "host/methods/constrained/restarts.hpp"

#include <algorithm>

namespace covey {

std::vector<double> seeded_start(Engine& engine, std::int64_t k, const SeedingOptions& seeding) {
  const Shape shape{1, k, engine.rows().d};
  const auto values = engine.allocate<double>(shape.values());
  seed_centers(engine, {values.data(), shape}, seeding, {.shape = shape});
  const Array<double> seeds = engine.on_host(values);
  return {seeds.begin(), seeds.end()};
}

void Descent::record(const Engine& engine, Partition next) {
  partition = std::move(next);
  const std::int64_t iteration = std::ssize(history);
  const double objective =
      engine.data().cost(partition.cost) + engine.data().directionless_weight();
  history.push_back({iteration, iteration + 1, objective, engine.seconds()});
}

Result best_of_restarts(Engine& engine, std::string algorithm, std::int64_t n_init,
                        const std::function<Descent(std::int64_t)>& descend) {
  Descent best;
  std::int64_t evaluations = 0;
  double seconds_each = 0;
  for (std::int64_t restart = 0; restart < n_init; ++restart) {
    if (restart > 0 && engine.must_stop(seconds_each)) break;
    const double started = engine.seconds();
    Descent descent = descend(restart);
    evaluations += std::ssize(descent.history);
    if (restart == 0 || descent.partition.cost < best.partition.cost) best = std::move(descent);
    seconds_each = engine.seconds() - started;
  }
  Result result = make_result(engine, std::move(algorithm), best.partition);
  result.iterations = std::ssize(best.history) - 1;
  result.converged = best.converged;
  result.history = std::move(best.history);
  result.evaluations = evaluations;
  result.n_init = n_init;
  result.warnings.insert(result.warnings.end(), best.warnings.begin(), best.warnings.end());
  warn_of_empty_clusters(result, std::ranges::count(result.sizes, 0));
  return result;
}

}  // namespace covey
