#include "host/methods/population.hpp"
#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

template <class Field>
void bind_fitness(Binder& option, Field& fitness) {
  option("fitness", fitness,
         {{"sse", Fitness::sse},
          {"sum_of_distances", Fitness::sum_of_distances},
          {"fcm", Fitness::fcm}});
}

void bind_moves(Binder& option, PopulationSearch& method) {
  using enum Search;
  const Search search = method.algorithm;
  if (search == pso || search == pso_kmeans || search == improved_sfla) {
    option("inertia", method.inertia);
    option("inertia_end", method.inertia_end);
  }
  if (search == pso || search == pso_kmeans) {
    option("c1", method.c1);
    option("c2", method.c2);
    option("v_max", method.v_max);
  } else if (is_frog_search(method)) {
    option("memeplexes", method.memeplexes);
    option("local_iter", method.local_iter);
    option("step_max", method.step_max);
  } else {
    option("strategy", method.strategy,
           {{"rand1bin", DeStrategy::rand1bin}, {"best1bin", DeStrategy::best1bin}});
  }
  if (search == de) {
    option("scale_factor", method.scale_factor);
    option("crossover_rate", method.crossover_rate);
  } else if (search == adaptive_de) {
    option("f_min", method.f_min);
    option("f_max", method.f_max);
    option("cr_min", method.cr_min);
    option("cr_max", method.cr_max);
  }
}

void bind_fields(Binder& option, PopulationSearch& method) {
  bind_common(option, method);
  // First, what the other options' defaults depend on.
  option("max_evaluations", method.max_evaluations);
  if (method.algorithm == Search::pso_kmeans) {
    option("mode", method.mode,
           {{"sequential", HybridMode::sequential}, {"interleaved", HybridMode::interleaved}});
    option("pso_iter", method.pso_iter);
  }
  method = with_defaults(method);
  option("max_iter", method.max_iter);
  bind_fitness(option, method.fitness);
  if (option.number_or_word("fuzziness", method.fuzziness)) {
    method.fuzziness_rule = FuzzinessRule::schwammle_jensen;
  }
  option("population", method.population);
  option("patience", method.patience);
  option("local_steps", method.local_steps);
  option("polish", method.polish);
  option("align", method.align);
  bind_moves(option, method);
}

}  // namespace

Family search_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "fitness", .block = algorithm, .type = choice,
     .help = "What a search minimises."},
    {.name = "local_steps", .block = algorithm, .type = integer,
     .help = "Local steps (for sse, of k-means) that each candidate takes before it is scored.", .min = 0, .max = 1e4},
    {.name = "polish", .block = algorithm, .type = boolean,
     .help = "End with local steps from the best individual, and from nudged copies of it, until they gain nothing."},
    {.name = "align", .block = algorithm, .type = boolean,
     .help = "Put the first individuals' centres in one order, so that like is mixed with like. It applies up to k = 512."},
    {.name = "inertia", .block = algorithm, .type = number,
     .help = "The share of its last step that an individual keeps, at first.", .min = 0, .max = 2},
    {.name = "inertia_end", .block = algorithm, .type = number,
     .help = "The inertia in the last generation. Unless it is set, a swarm's is constant.", .min = 0, .max = 2},
    {.name = "c1", .block = algorithm, .type = number,
     .help = "The pull towards a particle's own best position.", .min = 0, .max = 4},
    {.name = "c2", .block = algorithm, .type = number,
     .help = "The pull towards the swarm's best position.", .min = 0, .max = 4},
    {.name = "v_max", .block = algorithm, .type = number,
     .help = "A particle's greatest speed, as a share of each feature's range.", .min = 1e-9, .max = 1},
    {.name = "mode", .block = algorithm, .type = choice,
     .help = "Whether k-means follows the swarm, or takes a step in each generation."},
    {.name = "pso_iter", .block = algorithm, .type = integer,
     .help = "Generations before k-means, in sequential mode.", .min = 0, .max = max_count},
    {.name = "strategy", .block = algorithm, .type = choice,
     .help = "Whether a mutant starts from a random member or from the best."},
    {.name = "scale_factor", .block = algorithm, .type = number,
     .help = "F, the multiple of a difference of two members that makes a mutant.", .min = 0, .max = 2},
    {.name = "f_min", .block = algorithm, .type = number,
     .help = "F while the members' fitnesses vary as much as at first.", .min = 0, .max = 2},
    {.name = "f_max", .block = algorithm, .type = number,
     .help = "F once they are equal.", .min = 0, .max = 2},
    {.name = "cr_min", .block = algorithm, .type = number,
     .help = "CR while the members' fitnesses vary as much as at first.", .min = 0, .max = 1},
    {.name = "cr_max", .block = algorithm, .type = number,
     .help = "CR once they are equal.", .min = 0, .max = 1},
    {.name = "memeplexes", .block = algorithm, .type = integer,
     .help = "The number of groups of frogs.", .min = 1, .max = 30000},
    {.name = "local_iter", .block = algorithm, .type = integer,
     .help = "Leaps in each group between two shuffles.", .min = 1, .max = 1e4},
    {.name = "step_max", .block = algorithm, .type = number,
     .help = "The longest leap, as a share of each feature's range.", .min = 1e-9, .max = 1},
  };
  // clang-format on
  return {
      .methods =
          {
              {"pso", "Particle swarm optimisation.",
               bound<PopulationSearch, bind_fields, Search::pso>},
              {"pso-kmeans", "A particle swarm with k-means.",
               bound<PopulationSearch, bind_fields, Search::pso_kmeans>},
              {"de", "Differential evolution.", bound<PopulationSearch, bind_fields, Search::de>},
              {"adaptive-de", "Differential evolution with adaptive rates and a k-means step.",
               bound<PopulationSearch, bind_fields, Search::adaptive_de>},
              {"sfla", "Shuffled frog leaping.",
               bound<PopulationSearch, bind_fields, Search::sfla>},
              {"improved-sfla", "Shuffled frog leaping with inertia.",
               bound<PopulationSearch, bind_fields, Search::improved_sfla>},
          },
      .options = std::move(options)};
}

void bind_fitness_options(Binder& option, FitnessOptions& options) {
  bind_fitness(option, options.fitness);
  bind_metric(option, options.metric);
  // No rule can pick the fuzziness of centres that no fit has made, so the engine refuses this 0.
  if (option.number_or_word("fuzziness", options.fuzziness)) options.fuzziness = 0;
}

}  // namespace covey
