#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/population.hpp"
#include "host/methods/searches/searches.hpp"

namespace covey {
namespace {

void check_count(std::string_view option, std::int64_t value, double low, double high = 1e18) {
  check_range(option, static_cast<double>(value), low, high);
}

void check_sizes(const PopulationSearch& method) {
  check_count("population", *method.population,
              static_cast<double>(kind_of(method.algorithm).least_population), max_population);
  check_count("ants", method.ants, 1, max_population);
  check_count("complex_size", method.complex_size, 2, max_population);
  check_count("elites", method.elites, 1, max_population);
  const bool has_elites = method.algorithm == Search::ga || method.algorithm == Search::immune;
  if (has_elites && method.elites >= *method.population) {
    throw ConfigError{{
        .cause = fmt::format("{} elites leave no room for children in a population of {}",
                             method.elites, *method.population),
        .remedy = "raise --population, or lower --elites",
    }};
  }
  check_count("memeplexes", method.memeplexes, 1, max_population);
  if (is_frog_search(method) && *method.population < 2 * method.memeplexes) {
    throw ConfigError{{
        .cause = fmt::format("{} frogs are too few for {} memeplexes of at least 2",
                             *method.population, method.memeplexes),
        .remedy = "raise --population, or lower --memeplexes",
    }};
  }
  const std::int64_t least = method.n_init * *method.population * (*method.local_steps + 1);
  if (method.max_evaluations > 0 && method.max_evaluations < least) {
    throw ConfigError{{
        .place = "max_evaluations",
        .cause = fmt::format("{} is less than the {} that scoring the first population takes",
                             method.max_evaluations, least),
        .remedy = "raise it, or lower --population",
    }};
  }
}

void check_moves(const PopulationSearch& method) {
  check_range("inertia", *method.inertia, 0, 2);
  check_range("inertia_end", method.inertia_end.value_or(0), 0, 2);
  check_range("c1", method.c1, 0, 4);
  check_range("c2", method.c2, 0, 4);
  check_range("v_max", method.v_max, 1e-9, 1);
  check_range("step_max", method.step_max, 1e-9, 1);
  check_range("scale_factor", method.scale_factor, 0, 2);
  check_range("f_min", method.f_min, 0, 2);
  check_range("f_max", method.f_max, method.f_min, 2);
  check_range("crossover_rate", method.crossover_rate, 0, 1);
  check_range("cr_min", method.cr_min, 0, 1);
  check_range("cr_max", method.cr_max, method.cr_min, 1);
  check_range("mutation_rate", method.mutation_rate.value_or(0), 0, 1);
  check_range("locality", method.locality, 1e-9, 100);
  check_range("evaporation", method.evaporation, 0, 10);
  check_range("temperature", method.temperature, 0, 100);
  check_range("cooling", method.cooling, 0, 1);
  check_range("similarity", method.similarity, 0, 1);
  check_range("mutation_scale", method.mutation_scale, 0, 1);
  check_range("newcomers", method.newcomers, 0, 1);
  check_range("reflection", method.reflection, 0, 4);
  check_range("memory_rate", method.memory_rate, 0, 1);
  check_range("pitch_rate", method.pitch_rate, 0, 1);
  check_range("pitch_width", method.pitch_width, 0, 1);
  check_range("visual", method.visual, 1e-9, 1);
  check_range("crowding", method.crowding, 0, 1);
  check_range("step", method.step, 1e-9, 1);
  check_count("limit", method.limit.value_or(0), 0);
  check_count("tries", method.tries, 1, 100);
}

/// About how many a generation scores.
std::int64_t trials_a_generation(const PopulationSearch& method) {
  if (is_frog_search(method)) return 2 * method.memeplexes * method.local_iter;
  if (method.algorithm == Search::aco) return method.ants;
  if (method.algorithm == Search::afsa) return *method.population * (method.tries / 2 + 2);
  return *method.population * (method.algorithm == Search::abc ? 2 : 1);
}

}  // namespace

bool is_frog_search(const PopulationSearch& method) {
  return method.algorithm == Search::sfla || method.algorithm == Search::improved_sfla;
}

bool ends_with_kmeans(const PopulationSearch& method) {
  return method.algorithm == Search::pso_kmeans && method.mode == HybridMode::sequential;
}

std::int64_t generation_limit(const PopulationSearch& method) {
  return std::min(method.max_iter.value_or(no_limit),
                  ends_with_kmeans(method) ? method.pso_iter : no_limit);
}

PopulationSearch with_defaults(PopulationSearch method) {
  const bool frogs = is_frog_search(method);
  const bool interleaved = method.algorithm == Search::pso_kmeans && !ends_with_kmeans(method);
  if (method.n_init == 0) method.n_init = 1;
  method.fitness = method.fitness.value_or(frogs ? Fitness::sum_of_distances : Fitness::sse);
  method.population = method.population.value_or(frogs ? 100 : 40);
  method.local_steps =
      method.local_steps.value_or(interleaved ? 1 : kind_of(method.algorithm).local_steps);
  method.inertia = method.inertia.value_or(frogs ? 0.9 : 0.72);
  if (frogs && !method.inertia_end) method.inertia_end = 0.4;
  const bool has_limit =
      method.max_evaluations > 0 || method.max_seconds > 0 || ends_with_kmeans(method);
  if (!method.max_iter && !has_limit) {
    method.max_iter = 300;
  }
  return method;
}

void check_fitness(Fitness fitness, double fuzziness) {
  check_fuzziness("fuzziness", fuzziness);
  if (fuzziness > 0 && fitness != Fitness::fcm) {
    throw ConfigError{{.place = "fuzziness",
                       .cause = "only the fitness fcm has a fuzziness",
                       .remedy = "add --fitness fcm, or remove it"}};
  }
}

void check_options(const PopulationSearch& given, const MatrixView& rows) {
  const PopulationSearch method = with_defaults(given);
  check_k(method.k, method.centers, rows);
  check_fitness(*method.fitness, method.fuzziness);
  check_count("n_init", method.n_init, 1, 1e6);
  check_count("max_iter", method.max_iter.value_or(0), 0);
  check_count("max_evaluations", method.max_evaluations, 0);
  check_count("patience", method.patience, 0);
  check_count("local_steps", *method.local_steps, 0, 1e4);
  check_count("pso_iter", method.pso_iter, 0);
  check_count("local_iter", method.local_iter, 1, 1e4);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  check_moves(method);
  check_sizes(method);
  if (ends_with_kmeans(method) && !method.polish) {
    throw ConfigError{{.place = "polish",
                       .cause = "in sequential mode, the polish is the k-means of pso-kmeans",
                       .remedy = "use --algorithm pso, or --mode interleaved"}};
  }
}

JobSize job_size(const PopulationSearch& given, const MatrixView& rows) {
  const PopulationSearch method = with_defaults(given);
  const std::int64_t trials = trials_a_generation(method);
  double evaluations = static_cast<double>(generation_limit(method)) *
                       static_cast<double>(method.n_init * trials * (*method.local_steps + 1));
  if (method.max_evaluations > 0) {
    evaluations = std::min(evaluations, static_cast<double>(method.max_evaluations));
  }
  // Where time is the limit, the job is whatever a device can do in it; this many stand for that.
  if (method.max_seconds > 0) evaluations = std::min(evaluations, 1e4);
  return job_of_passes(2 * evaluations, method.k, rows);
}

}  // namespace covey
