#include <cmath>

#include "host/methods/searches/searches.hpp"
#include "kernels/steps/fish_steps.hpp"

namespace covey {

void run_fish(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  const Population& bests = search.population();
  const MemberCopies start{search};
  const Walkers fish{bests, {start.values.data(), bests.members.shape}, start.costs.data()};
  const auto guides = engine.zeros<std::int64_t>(bests.members.shape.sets);
  const auto decided = engine.zeros<std::uint8_t>(bests.members.shape.sets);
  const School school{fish, {method.visual, 0.01 * method.visual}, guides.data(), decided.data()};
  const auto generation = [&] {
    engine.for_each(
        {steps::OpenRound{bests, method.tries + 2}, steps::LookAround{school, method.crowding}});
    search.judge();
    engine.for_each({steps::ChooseTarget{school, /*with_guide=*/true}});
    for (std::int64_t i = 0; i < method.tries && (i == 0 || !search.is_out_of_time()); ++i) {
      engine.for_each({steps::Forage{school}});
      search.judge();
      engine.for_each({steps::ChooseTarget{school, /*with_guide=*/false}});
    }
    engine.for_each({steps::OpenRound{bests, 1}, steps::Swim{fish, method.step}});
    search.judge();
    engine.for_each({steps::TakeTrials{fish, {HUGE_VAL, 1}}});
  };
  search.repeat("fish swarm", generation, 2);
}

}  // namespace covey
