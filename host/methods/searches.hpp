// Each search, as the rounds that make up its generation. The options must have their defaults.
#pragma once

#include "covey/population.hpp"
#include "host/methods/search.hpp"

namespace covey {

void run_swarm(SearchRun& search, const PopulationSearch& method);
void run_evolution(SearchRun& search, const PopulationSearch& method);
void run_frogs(SearchRun& search, const PopulationSearch& method);

}  // namespace covey
