#include <algorithm>

#include "host/methods/searches/searches.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/selection_steps.hpp"

namespace covey {
namespace {

/// Moves the particles, and calls `then` after each move.
void fly(SearchRun& search, const PopulationSearch& method, const std::function<void()>& then) {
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
    then();
  });
}

}  // namespace

void run_swarm(SearchRun& search, const PopulationSearch& method) {
  fly(search, method, [] {});
}

void run_complex_swarm(SearchRun& search, const PopulationSearch& method) {
  constexpr int attempts = 6;
  Engine& engine = search.engine();
  const auto [sets, k, d] = search.population().members.shape;
  const std::int64_t count = std::min(method.complex_size, sets);
  const auto ranked = engine.allocate<std::int64_t>(sets);
  const auto reflected = engine.zeros<double>(k * d);
  Population complex = search.population();
  complex.trials = {reflected.data(), {1, k, d}};
  complex.rivals = ranked.data() + count - 1;
  fly(search, method, [&] {
    engine.for_each(
        {steps::RankMembers{complex, ranked.data()}, steps::OpenRound{complex, attempts}});
    for (int attempt = 0; attempt < attempts; ++attempt) {
      engine.for_each(
          {steps::ReflectWorst{complex, ranked.data(), count, method.reflection / (1 << attempt)}});
      search.judge(complex);
    }
  });
}

}  // namespace covey
