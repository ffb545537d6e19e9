#include "host/methods/searches/searches.hpp"
#include "kernels/steps/walker_steps.hpp"

namespace covey {

void run_annealing(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const Population& bests = search.population();
  const MemberCopies start{search};
  const Walkers chains{bests, {start.values.data(), bests.members.shape}, start.costs.data()};
  const Cooling cooling{method.temperature * search.history().front().objective, method.cooling};
  search.repeat("annealing", [&] {
    engine.for_each({steps::OpenRound{bests, 1}, steps::Perturb{chains, cooling, engine.rows()}});
    search.judge();
    engine.for_each({steps::TakeTrials{chains, cooling}});
  });
}

}  // namespace covey
