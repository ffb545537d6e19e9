#include "host/methods/searches.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/search_steps.hpp"

namespace covey {
namespace {

Ramp inertia_of(const PopulationSearch& method) {
  const double first = method.inertia.value_or(0);
  return {first, method.inertia_end.value_or(first)};
}

}  // namespace

void run_swarm(SearchRun& search, const PopulationSearch& method) {
  const Population& swarm = search.population();
  const Buffer<double> velocities = search.first_steps(method.v_max);
  const steps::MoveParticle move{swarm,
                                 {velocities.data(), swarm.members.shape},
                                 inertia_of(method),
                                 method.c1,
                                 method.c2,
                                 method.v_max};
  search.repeat("particle swarm", [&] {
    search.engine().for_each({steps::OpenRound{swarm, 1}, move});
    search.judge();
  });
}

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
    engine.for_each({steps::RankFrogs{pond}});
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
