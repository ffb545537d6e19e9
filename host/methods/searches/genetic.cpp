#include "host/methods/searches/searches.hpp"
#include "kernels/steps/genetic_steps.hpp"
#include "kernels/steps/selection_steps.hpp"

namespace covey {

void run_genetic(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const auto [sets, k, d] = search.population().members.shape;
  const auto ranked = engine.allocate<std::int64_t>(sets);
  const Population population = all_but_elites(search, method.elites, ranked);
  const steps::Breed breed{population, method.crossover_rate,
                           method.mutation_rate.value_or(1 / static_cast<double>(k * d))};
  search.repeat("genetic algorithm", [&] {
    engine.for_each(
        {steps::RankMembers{population, ranked.data()}, steps::OpenRound{population, 1}, breed});
    search.judge(population, /*regardless=*/true);
  });
}

}  // namespace covey
