// Each search, as the rounds that make up its generation. The options must have their defaults.
#pragma once

#include <string_view>

#include "covey/population.hpp"
#include "host/methods/search.hpp"

namespace covey {

void run_swarm(SearchRun& search, const PopulationSearch& method);
void run_complex_swarm(SearchRun& search, const PopulationSearch& method);
void run_evolution(SearchRun& search, const PopulationSearch& method);
void run_frogs(SearchRun& search, const PopulationSearch& method);
void run_genetic(SearchRun& search, const PopulationSearch& method);
void run_ants(SearchRun& search, const PopulationSearch& method);
void run_annealing(SearchRun& search, const PopulationSearch& method);
void run_immune(SearchRun& search, const PopulationSearch& method);
void run_harmony(SearchRun& search, const PopulationSearch& method);
void run_bees(SearchRun& search, const PopulationSearch& method);
void run_fish(SearchRun& search, const PopulationSearch& method);

struct SearchKind {
  std::string_view name;
  void (*run)(SearchRun&, const PopulationSearch&);
  std::int64_t least_population = 1;
  /// By default.
  std::int64_t local_steps = 0;
};

const SearchKind& kind_of(Search search);

Ramp inertia_of(const PopulationSearch& method);

/// A view with one trial for each member but the best `elites`, as `ranked` will list them.
Population all_but_elites(SearchRun& search, std::int64_t elites,
                          const Buffer<std::int64_t>& ranked);

/// Queues scoring the trials, and keeping the best of them and the members.
void keep_the_best(const SearchRun& search, const Buffer<std::int64_t>& ranked);

/// The members and their costs as they stand.
struct MemberCopies {
  explicit MemberCopies(const SearchRun& search);

  Buffer<double> values;
  Buffer<double> costs;
};

}  // namespace covey
