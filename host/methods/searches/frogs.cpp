#include "host/methods/searches/searches.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/selection_steps.hpp"

namespace covey {

void run_frogs(SearchRun& search, const PopulationSearch& method) {
  Engine& engine = search.engine();
  search.set_trials(method.memeplexes);
  const Population& frogs = search.population();
  const auto ranked = engine.allocate<std::int64_t>(frogs.members.shape.sets);
  const auto guides = engine.allocate<std::int64_t>(method.memeplexes);
  const Pond pond{frogs, ranked.data(), guides.data()};
  const Buffer<double> memory = method.algorithm == Search::improved_sfla
                                    ? search.first_steps(method.step_max)
                                    : Buffer<double>{};
  const auto leap = [&](LeapKind kind) {
    return steps::Leap{pond,
                       kind,
                       method.step_max,
                       {memory.data(), frogs.members.shape},
                       inertia_of(method),
                       engine.rows()};
  };
  const auto shuffle = [&] {
    engine.for_each({steps::RankMembers{frogs, ranked.data()}});
    for (std::int64_t i = 0; i < method.local_iter && (i == 0 || !search.is_out_of_time()); ++i) {
      engine.for_each(
          {steps::OpenRound{frogs, 3}, steps::PickFrogs{pond}, leap(LeapKind::to_guide)});
      search.judge();
      engine.for_each({leap(LeapKind::to_leader)});
      search.judge();
      engine.for_each({leap(LeapKind::anywhere)});
      search.judge(/*regardless=*/true);
    }
  };
  search.repeat("frog leaping", shuffle, method.local_iter);
}

}  // namespace covey
