#include <cmath>

#include "host/methods/searches/searches.hpp"
#include "kernels/steps/ant_steps.hpp"

namespace covey {

void run_ants(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  search.set_trials(method.ants);
  const Population& archive = search.population();
  const std::int64_t sets = archive.members.shape.sets;
  std::vector<double> weights(sets);
  for (std::int64_t rank = 0; rank < sets; ++rank) {
    const double away = static_cast<double>(rank) / (method.locality * static_cast<double>(sets));
    weights[rank] = std::exp(-away * away / 2);
  }
  const auto totals = engine.upload(weights);
  const Wheel ranks{totals.data(), sets};
  engine.for_each({steps::AddUpWheel{ranks}});
  const auto ranked = engine.allocate<std::int64_t>(sets);
  search.repeat("ant colony", [&] {
    engine.for_each({steps::RankMembers{archive, ranked.data()}, steps::OpenRound{archive, 1},
                     steps::FollowGuide{archive, ranked.data(), ranks, method.evaporation}});
    keep_the_best(search, ranked);
  });
}

}  // namespace covey
