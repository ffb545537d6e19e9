#include "host/methods/searches/searches.hpp"
#include "kernels/steps/evolution_steps.hpp"

namespace covey {

void run_evolution(SearchRun& search, const PopulationSearch& method) {
  const Population& population = search.population();
  const steps::MakeTrial trial =
      method.algorithm == Search::adaptive_de
          ? steps::MakeTrial{population,
                             method.strategy == DeStrategy::best1bin,
                             {method.f_min, method.f_max},
                             {method.cr_min, method.cr_max}}
          : steps::MakeTrial{population,
                             method.strategy == DeStrategy::best1bin,
                             {method.scale_factor, method.scale_factor},
                             {method.crossover_rate, method.crossover_rate}};
  search.repeat("differential evolution", [&] {
    search.engine().for_each({steps::OpenRound{population, 1}, trial});
    search.judge();
  });
}

}  // namespace covey
