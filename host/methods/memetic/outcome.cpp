#include "host/methods/memetic/outcome.hpp"

#include <algorithm>
#include <utility>

#include "host/methods/polish.hpp"
#include "host/methods/search.hpp"
#include "host/methods/soft_result.hpp"

namespace covey {

std::int64_t budget_of(std::int64_t max_evaluations) {
  return max_evaluations > 0 ? max_evaluations : no_limit;
}

std::int64_t kept_for_polish(std::int64_t budget) {
  return std::min<std::int64_t>(budget / 10, 100);
}

void Champion::book(const Solution& offered, const Improver& improver) {
  if (history.empty() || offered.cost < best.cost) best = offered;
  history.push_back(
      {std::ssize(history), improver.evaluations(), best.cost, improver.engine().seconds()});
}

Result finish(Improver& improver, Champion champion, const Effort& effort,
              const std::string& algorithm, bool with_distances) {
  Engine& engine = improver.engine();
  const std::int64_t generations = champion.history.back().iteration;
  Solution polished = champion.best;
  if (engine.time_limit() > improver.closing_seconds()) {
    engine.set_time_limit(engine.time_limit() - improver.closing_seconds());
  }
  improver.improve({&polished, 1}, effort);
  champion.book(polished, improver);

  const std::int64_t d = engine.rows().d;
  const Buffer<double> values = engine.upload(champion.best.centers);
  Result result =
      result_with_no_empty_cluster(engine, algorithm, {values.data(), {1, values.size() / d, d}},
                                   improver.rule(), with_distances);
  set_search_history(result, engine, improver.rule(), std::move(champion.history));
  result.iterations = generations;
  result.evaluations = improver.evaluations();
  result.converged = champion.converged && polished.converged;
  result.objective_before_polish = result.history[generations].objective;
  return result;
}

}  // namespace covey
