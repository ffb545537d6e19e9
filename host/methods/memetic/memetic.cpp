#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "host/engine/checks.hpp"
#include "host/engine/excerpt.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/memetic/evolution.hpp"
#include "host/methods/memetic/methods.hpp"
#include "host/methods/memetic/summary.hpp"
#include "host/methods/population.hpp"
#include "host/methods/scorer.hpp"

namespace covey {
namespace {

/// 0 if the search runs on all n rows.
std::int64_t summary_size(const Memetic& method, std::int64_t n) {
  const std::int64_t size = method.summary_rows > 0
                                ? method.summary_rows
                                : std::max<std::int64_t>(65'536, 256 * method.k);
  return n / 4 > size && method.k > 1 ? size : 0;
}

/// Searches a summary, and makes the champion the member that costs least on all rows.
Evolved evolve_on_summary(Improver& of_all, const Memetic& method, const std::vector<double>& given,
                          std::int64_t budget, std::uint64_t seed) {
  Engine& engine = of_all.engine();
  const double started = engine.seconds();
  Summary summary = summarise(engine, summary_size(method, engine.rows().n), method.k, seed);
  // That took a few passes over all rows, and what follows the search takes about a hundred.
  const double kept_seconds = std::min(20 * (engine.seconds() - started), 0.5 * method.max_seconds);
  engine.set_time_limit(method.max_seconds - kept_seconds);
  Evolved evolved = [&] {
    Excerpt few{engine, std::move(summary.rows), std::move(summary.weights),
                /*reports_progress=*/true};
    Improver improver{few.engine(),
                      of_all.rule(),
                      budget - 2 * kept_for_polish(budget),
                      {seed, Purpose::memetic}};
    Evolved found = evolve(improver, method, given, seed);
    of_all.add_evaluations(improver.evaluations());
    return found;
  }();

  engine.set_time_limit(method.max_seconds - 0.7 * kept_seconds);
  std::vector<Solution>& members = evolved.members;
  members.insert(members.begin(), std::exchange(evolved.champion.best, {}));
  for (Solution& member : members) {
    member.cost = HUGE_VAL;
    of_all.improve({&member, 1}, {.max_iter = 1});
  }
  evolved.champion.best = std::ranges::min(members, {}, &Solution::cost);
  evolved.champion.book(evolved.champion.best, of_all);
  return evolved;
}

}  // namespace

void check_options(const Memetic& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_fitness(method.fitness, method.fuzziness);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("population", static_cast<double>(method.population), 1, max_population);
  check_range("offspring", static_cast<double>(method.offspring), 1, max_population);
  check_range("mutation_rate", method.mutation_rate, 0, 1);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("patience", static_cast<double>(method.patience), 0, 1e18);
  check_range("max_evaluations", static_cast<double>(method.max_evaluations), 0, 1e18);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  if (method.summary_rows != 0) {
    check_range("summary_rows", static_cast<double>(method.summary_rows),
                4 * static_cast<double>(method.k), 1e18);
  }
}

JobSize job_size(const Memetic& method, const MatrixView& rows) {
  const std::int64_t summary = summary_size(method, rows.rows);
  const double share =
      summary > 0 ? static_cast<double>(summary) / static_cast<double>(rows.rows) : 1;
  const std::int64_t passes = std::min<std::int64_t>(budget_of(method.max_evaluations), 10'000);
  return job_of_passes(100 + share * static_cast<double>(passes), method.k, rows);
}

Result fit_method(Engine& engine, const Memetic& method, const Settings& settings) {
  std::optional<CollapseRisk> risk;
  if (method.fitness == Fitness::fcm) risk.emplace(engine);
  const double m =
      risk && method.fuzziness == 0 ? risk->fuzziness(method.fuzziness_rule) : method.fuzziness;
  const std::vector<double> given =
      method.centers ? engine.data().prepare_centers(*method.centers) : std::vector<double>{};
  const std::int64_t budget = budget_of(method.max_evaluations);
  engine.set_time_limit(0.95 * method.max_seconds);
  Improver improver{engine,
                    rule_of(method.fitness, m),
                    budget - kept_for_polish(budget),
                    {settings.seed, Purpose::memetic}};
  const bool summarises = summary_size(method, engine.rows().n) > 0;
  Evolved evolved = summarises ? evolve_on_summary(improver, method, given, budget, settings.seed)
                               : evolve(improver, method, given, settings.seed);

  engine.set_time_limit(method.max_seconds);
  improver.set_budget(budget);
  const Effort polish = summarises ? improver.until_gain_below(1e-7, evolved.champion.best)
                                   : Effort{.moves = Effort::all};
  Result result =
      finish(improver, std::move(evolved.champion), polish, "memetic", settings.distances);
  result.n_init = evolved.populations;
  if (risk) risk->warn(result);
  return result;
}

}  // namespace covey
