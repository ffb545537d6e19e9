#include "host/methods/population.hpp"
#include "host/methods/searches/searches.hpp"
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

template <class Options>
void bind_objective(Binder& option, Options& method) {
  bind_fitness(option, method.fitness);
  if (option.number_or_word("fuzziness", method.fuzziness)) {
    method.fuzziness_rule = FuzzinessRule::schwammle_jensen;
  }
}

void bind_inertia(Binder& option, PopulationSearch& method) {
  option("inertia", method.inertia);
  option("inertia_end", method.inertia_end);
}

void bind_strategy(Binder& option, PopulationSearch& method) {
  option("strategy", method.strategy,
         {{"rand1bin", DeStrategy::rand1bin}, {"best1bin", DeStrategy::best1bin}});
}

void bind_moves(Binder& option, PopulationSearch& method) {
  using enum Search;
  switch (method.algorithm) {
    case complex_pso:
      option("complex_size", method.complex_size);
      option("reflection", method.reflection);
      [[fallthrough]];
    case pso:
    case pso_kmeans:
      bind_inertia(option, method);
      option("c1", method.c1);
      option("c2", method.c2);
      option("v_max", method.v_max);
      break;
    case de:
      bind_strategy(option, method);
      option("scale_factor", method.scale_factor);
      option("crossover_rate", method.crossover_rate);
      break;
    case adaptive_de:
      bind_strategy(option, method);
      option("f_min", method.f_min);
      option("f_max", method.f_max);
      option("cr_min", method.cr_min);
      option("cr_max", method.cr_max);
      break;
    case improved_sfla:
      bind_inertia(option, method);
      [[fallthrough]];
    case sfla:
      option("memeplexes", method.memeplexes);
      option("local_iter", method.local_iter);
      option("step_max", method.step_max);
      break;
    case ga:
      option("crossover_rate", method.crossover_rate);
      option("mutation_rate", method.mutation_rate);
      option("elites", method.elites);
      break;
    case aco:
      option("ants", method.ants);
      option("locality", method.locality);
      option("evaporation", method.evaporation);
      break;
    case annealing:
      option("temperature", method.temperature);
      option("cooling", method.cooling);
      break;
    case immune:
      option("similarity", method.similarity);
      option("mutation_scale", method.mutation_scale);
      option("newcomers", method.newcomers);
      option("elites", method.elites);
      break;
    case harmony:
      option("memory_rate", method.memory_rate);
      option("pitch_rate", method.pitch_rate);
      option("pitch_width", method.pitch_width);
      break;
    case abc:
      option("limit", method.limit);
      break;
    case afsa:
      option("visual", method.visual);
      option("crowding", method.crowding);
      option("tries", method.tries);
      option("step", method.step);
      break;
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
  bind_objective(option, method);
  option("population", method.population);
  option("patience", method.patience);
  option("local_steps", method.local_steps);
  option("polish", method.polish);
  option("align", method.align);
  bind_moves(option, method);
}

void bind_memetic(Binder& option, Memetic& method) {
  bind_common(option, method);
  option("max_evaluations", method.max_evaluations);
  option("max_iter", method.max_iter);
  bind_objective(option, method);
  option("population", method.population);
  option("patience", method.patience);
  option("offspring", method.offspring);
  option("crossover", method.crossover,
         {{"mixed", Crossover::mixed}, {"merge", Crossover::merge}, {"match", Crossover::match}});
  option("mutation_rate", method.mutation_rate);
  option("summary_rows", method.summary_rows);
}

void bind_breathing(Binder& option, BreathingKMeans& method) {
  bind_common(option, method);
  option("max_evaluations", method.max_evaluations);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  option("breathing_depth", method.breathing_depth);
}

template <Search search>
Method search_method(std::string_view summary) {
  return {kind_of(search).name, summary, bound<PopulationSearch, bind_fields, search>};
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
    {.name = "elites", .block = algorithm, .type = integer,
     .help = "The best individuals, which pass unchanged into the next generation.", .min = 1, .max = 60000},
    {.name = "ants", .block = algorithm, .type = integer,
     .help = "The solutions that are drawn in each generation.", .min = 1, .max = 60000},
    {.name = "locality", .block = algorithm, .type = number,
     .help = "The deviation of a guide's rank, as a share of the population.", .min = 1e-9, .max = 100},
    {.name = "evaporation", .block = algorithm, .type = number,
     .help = "An ant's deviation, as a multiple of its guide's mean distance from the others in that coordinate.", .min = 0, .max = 10},
    {.name = "temperature", .block = algorithm, .type = number,
     .help = "The first temperature, as a share of the best first fitness.", .min = 0, .max = 100},
    {.name = "cooling", .block = algorithm, .type = number,
     .help = "What each generation multiplies the temperature by.", .min = 0, .max = 1},
    {.name = "similarity", .block = algorithm, .type = number,
     .help = "Antibodies whose fitnesses differ by at most this share crowd each other.", .min = 0, .max = 1},
    {.name = "mutation_scale", .block = algorithm, .type = number,
     .help = "The deviation of a clone's moved centre at an affinity of 0, as a share of each feature's range.", .min = 0, .max = 1},
    {.name = "newcomers", .block = algorithm, .type = number,
     .help = "The share of antibodies that random ones replace in each generation.", .min = 0, .max = 1},
    {.name = "complex_size", .block = algorithm, .type = integer,
     .help = "How many of the best particles form the complex.", .min = 2, .max = 60000},
    {.name = "reflection", .block = algorithm, .type = number,
     .help = "How far the complex's worst is first reflected through the mean of the others.", .min = 0, .max = 4},
    {.name = "memory_rate", .block = algorithm, .type = number,
     .help = "The chance that a coordinate comes from a member.", .min = 0, .max = 1},
    {.name = "pitch_rate", .block = algorithm, .type = number,
     .help = "The chance that such a coordinate is then shifted.", .min = 0, .max = 1},
    {.name = "pitch_width", .block = algorithm, .type = number,
     .help = "The longest shift, as a share of each feature's range.", .min = 0, .max = 1},
    {.name = "limit", .block = algorithm, .type = integer,
     .help = "A food source is given up after more failures in a row than this. By default, population x k x features.", .min = 0, .max = 1e18},
    {.name = "visual", .block = algorithm, .type = number,
     .help = "How far a fish sees at first, as a share of the features' ranges.", .min = 1e-9, .max = 1},
    {.name = "crowding", .block = algorithm, .type = number,
     .help = "A fish that sees this share of the school follows no other.", .min = 0, .max = 1},
    {.name = "tries", .block = algorithm, .type = integer,
     .help = "The most random points that a fish tries before it moves.", .min = 1, .max = 100},
    {.name = "step", .block = algorithm, .type = number,
     .help = "The greatest share of the way to its target that a fish swims.", .min = 1e-9, .max = 1},
    {.name = "offspring", .block = algorithm, .type = integer,
     .help = "The children of each generation.", .min = 1, .max = 60000},
    {.name = "crossover", .block = algorithm, .type = choice,
     .help = "Whether a child pools its parents' centres and drops the least useful, or takes one of each matched pair. mixed picks either by chance."},
    {.name = "summary_rows", .block = algorithm, .type = integer,
     .help = "With over four times this many rows, search a weighted summary of about this many, and polish on all. auto takes the larger of 65,536 and 256 k.", .min = 4, .max = max_count, .zero = "auto"},
    {.name = "breathing_depth", .block = algorithm, .type = integer,
     .help = "The centres that the first breath adds and drops. Each breath that gains no more than the share tol takes one off.", .min = 0, .max = 1e6},
  };
  // clang-format on
  return {
      .methods =
          {
              {"memetic", "A search among local optima: the lowest objective that covey can find.",
               bound<Memetic, bind_memetic>},
              {"breathing-kmeans",
               "k-means that moves its least useful centres to where the cost is high.",
               bound<BreathingKMeans, bind_breathing>},
              search_method<Search::pso>("Particle swarm optimisation."),
              search_method<Search::pso_kmeans>("A particle swarm with k-means."),
              search_method<Search::complex_pso>("A particle swarm aided by the complex method."),
              search_method<Search::de>("Differential evolution."),
              search_method<Search::adaptive_de>(
                  "Differential evolution with adaptive rates and a k-means step."),
              search_method<Search::sfla>("Shuffled frog leaping."),
              search_method<Search::improved_sfla>("Shuffled frog leaping with inertia."),
              search_method<Search::ga>("A genetic algorithm with a k-means step."),
              search_method<Search::aco>("Ant colony optimisation."),
              search_method<Search::annealing>("Simulated annealing with a k-means step."),
              search_method<Search::immune>("Clonal selection with a k-means step."),
              search_method<Search::harmony>("Harmony search."),
              search_method<Search::abc>("The artificial bee colony."),
              search_method<Search::afsa>("The artificial fish swarm."),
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
