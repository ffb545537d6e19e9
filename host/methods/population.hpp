#pragma once

#include "covey/population.hpp"
#include "covey/result.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

inline constexpr double max_population = 60'000;

/// Fills in what the algorithm takes for the options left empty. `max_iter` stays empty where
/// another limit lifts it, and `inertia_end` where the inertia is constant.
PopulationSearch with_defaults(PopulationSearch method);

/// Throws ConfigError unless the fuzziness is 0, or is in range and belongs to the fitness fcm.
void check_fitness(Fitness fitness, double fuzziness);

void check_options(const PopulationSearch& method, const MatrixView& rows);
JobSize job_size(const PopulationSearch& method, const MatrixView& rows);
Result fit_method(Engine& engine, const PopulationSearch& method, const Settings& settings);

/// What follows from options that have their defaults.
bool is_frog_search(const PopulationSearch& method);
bool ends_with_kmeans(const PopulationSearch& method);
std::int64_t generation_limit(const PopulationSearch& method);

}  // namespace covey
