#include "host/methods/searches/searches.hpp"
#include "kernels/steps/bee_steps.hpp"

namespace covey {

void run_bees(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const Population& sources = search.population();
  const std::int64_t sets = sources.members.shape.sets;
  const auto visited = engine.zeros<std::int64_t>(sets);
  const auto failures = engine.zeros<std::int64_t>(sets);
  const auto totals = engine.allocate<double>(sets);
  const Colony colony{sources, visited.data(), failures.data()};
  const Wheel wheel{totals.data(), sets};
  Population scout = sources;
  scout.trials.shape.sets = 1;
  const std::int64_t limit = method.limit.value_or(sources.members.shape.values());

  const auto visit = [&](const Wheel& drawn_from) {
    engine.for_each({steps::OpenRound{sources, 1}, steps::VisitSource{colony, drawn_from}});
    search.score(sources);
    engine.for_each({steps::BookVisits{colony}});
    search.adopt(sources);
  };
  const auto cycle = [&] {
    visit({});
    engine.for_each({steps::RateMembers{sources, -1, wheel}, steps::AddUpWheel{wheel}});
    visit(wheel);
    engine.for_each({steps::OpenRound{scout, 1}, steps::SendScout{colony, limit, engine.rows()}});
    search.judge(scout, /*regardless=*/true);
  };
  search.repeat("bee colony", cycle, 2);
}

}  // namespace covey
