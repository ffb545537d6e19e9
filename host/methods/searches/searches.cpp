#include "host/methods/searches/searches.hpp"

#include <array>

#include "kernels/steps/selection_steps.hpp"

namespace covey {
namespace {

Buffer<double> copy_of(Engine& engine, const double* values, std::int64_t count) {
  Buffer<double> copy = engine.allocate<double>(count);
  engine.upload(copy.data(), engine.download(values, count).data(), count);
  return copy;
}

}  // namespace

const SearchKind& kind_of(Search search) {
  // In the order of Search.
  static constexpr std::array<SearchKind, 14> kinds{{
      {"pso", run_swarm},
      {"pso-kmeans", run_swarm},
      {"de", run_evolution, 4},
      {"adaptive-de", run_evolution, 4, 1},
      {"sfla", run_frogs},
      {"improved-sfla", run_frogs},
      {"ga", run_genetic, 2, 1},
      {"aco", run_ants, 2},
      {"annealing", run_annealing, 1, 1},
      {"immune", run_immune, 2, 1},
      {"complex-pso", run_complex_swarm, 2},
      {"harmony", run_harmony},
      {"abc", run_bees, 2},
      {"afsa", run_fish},
  }};
  return kinds.at(static_cast<std::size_t>(search));
}

Ramp inertia_of(const PopulationSearch& method) {
  const double first = method.inertia.value_or(0);
  return {first, method.inertia_end.value_or(first)};
}

Population all_but_elites(SearchRun& search, std::int64_t elites,
                          const Buffer<std::int64_t>& ranked) {
  search.set_trials(ranked.size() - elites);
  Population view = search.population();
  view.rivals = ranked.data() + elites;
  return view;
}

void keep_the_best(const SearchRun& search, const Buffer<std::int64_t>& ranked) {
  search.score(search.population());
  search.engine().for_each({steps::PickSurvivors{search.population(), ranked.data()}});
  search.adopt(search.population());
}

MemberCopies::MemberCopies(const SearchRun& search) {
  const Population& population = search.population();
  values = copy_of(search.engine(), population.members.values, population.members.shape.values());
  costs = copy_of(search.engine(), population.costs, population.members.shape.sets);
}

}  // namespace covey
