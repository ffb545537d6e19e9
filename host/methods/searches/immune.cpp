#include <cmath>

#include "host/methods/searches/searches.hpp"
#include "kernels/steps/immune_steps.hpp"

namespace covey {

void run_immune(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const std::int64_t sets = search.population().members.shape.sets;
  const auto ranked = engine.allocate<std::int64_t>(sets);
  const auto totals = engine.allocate<double>(sets);
  const Population antibodies = all_but_elites(search, method.elites, ranked);
  const Wheel parents{totals.data(), sets};
  const steps::CloneAntibody clone{antibodies, parents, method.mutation_scale,
                                   std::llround(method.newcomers * static_cast<double>(sets)),
                                   engine.rows()};
  search.repeat("immune search", [&] {
    engine.for_each({steps::RankMembers{antibodies, ranked.data()},
                     steps::RateMembers{antibodies, method.similarity, parents},
                     steps::AddUpWheel{parents}, steps::OpenRound{antibodies, 1}, clone});
    search.judge(antibodies, /*regardless=*/true);
  });
}

}  // namespace covey
