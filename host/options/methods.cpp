// To add a method, write a `bind_fields` for its struct and a line in `registry`. Any option that
// is new also needs a line in option_table.cpp.
#include "host/options/methods.hpp"

#include <array>

#include "covey/covey.hpp"
#include "host/methods/population.hpp"

namespace covey {
namespace {

template <class Field>
void bind_fitness(Binder& option, Field& fitness) {
  option("fitness", fitness,
         {{"sse", Fitness::sse},
          {"sum_of_distances", Fitness::sum_of_distances},
          {"fcm", Fitness::fcm}});
}

template <class Options>
void bind_common(Binder& option, Options& method) {
  option("k", method.k);
  bind_metric(option, method.metric);
  option.init(method.init, method.centers,
              {{"auto", Seeding::automatic},
               {"kmeans++", Seeding::kmeans_plus_plus},
               {"kmeans-parallel", Seeding::kmeans_parallel},
               {"forgy", Seeding::forgy}});
  option("n_init", method.n_init);
  option("max_seconds", method.max_seconds);
}

void bind_fields(Binder& option, KMeans& method) {
  option("n_trials", method.n_trials);
  option("rounds", method.rounds);
  option("oversampling", method.oversampling);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  option("empty_action", method.empty_action,
         {{"relocate", EmptyAction::relocate},
          {"keep", EmptyAction::keep},
          {"error", EmptyAction::error}});
}

void bind_fields(Binder& option, MiniBatchKMeans& method) {
  option("batch_size", method.batch_size);
  option("max_iter", method.max_iter);
  option("patience", method.patience);
}

void bind_fields(Binder& option, FuzzyCMeans& method) {
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  if (option.number_or_word("fuzziness", method.fuzziness)) {
    method.fuzziness_rule = FuzzinessRule::schwammle_jensen;
  }
  if (method.algorithm == FuzzyAlgorithm::gfcm) {
    option("m_membership", method.m_membership);
    option("m_center", method.m_center);
    option("m_objective", method.m_objective);
  } else if (method.algorithm == FuzzyAlgorithm::efcm) {
    option("variant", method.variant,
           {{"size-weighted", EfcmVariant::size_weighted}, {"literal", EfcmVariant::literal}});
    option("prior_update", method.prior_update,
           {{"share", PriorUpdate::share}, {"exact", PriorUpdate::exact}});
    option("exponent", method.exponent);
    option("population", method.population);
  }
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

/// `algorithm` is one value, or none, for a struct that serves several methods.
template <class Options, auto... algorithm>
BoundMethod bound(Binder& option) {
  Options method{algorithm...};
  bind_common(option, method);
  bind_fields(option, method);
  return [method](const MatrixView& rows, const Settings& settings) {
    return fit(rows, method, settings);
  };
}

constexpr auto registry = std::to_array<Method>({
    {"kmeans", "Lloyd's k-means.", bound<KMeans>},
    {"minibatch-kmeans", "k-means on small random batches.", bound<MiniBatchKMeans>},
    {"fcm", "Fuzzy c-means.", bound<FuzzyCMeans, FuzzyAlgorithm::fcm>},
    {"efcm", "Fuzzy c-means for clusters of very unequal size.",
     bound<FuzzyCMeans, FuzzyAlgorithm::efcm>},
    {"gfcm", "Fuzzy c-means with three exponents.", bound<FuzzyCMeans, FuzzyAlgorithm::gfcm>},
    {"pso", "Particle swarm optimisation.", bound<PopulationSearch, Search::pso>},
    {"pso-kmeans", "A particle swarm with k-means.", bound<PopulationSearch, Search::pso_kmeans>},
    {"de", "Differential evolution.", bound<PopulationSearch, Search::de>},
    {"adaptive-de", "Differential evolution with adaptive rates and a k-means step.",
     bound<PopulationSearch, Search::adaptive_de>},
    {"sfla", "Shuffled frog leaping.", bound<PopulationSearch, Search::sfla>},
    {"improved-sfla", "Shuffled frog leaping with inertia.",
     bound<PopulationSearch, Search::improved_sfla>},
});

}  // namespace

MiniBatchKMeans bind_minibatch(Binder& option) {
  MiniBatchKMeans method;
  bind_common(option, method);
  bind_fields(option, method);
  return method;
}

std::span<const Method> methods() {
  return registry;
}

void bind_metric(Binder& option, Metric& metric) {
  option("metric", metric, {{"sqeuclidean", Metric::sqeuclidean}, {"cosine", Metric::cosine}});
}

void bind_fitness_options(Binder& option, FitnessOptions& options) {
  bind_fitness(option, options.fitness);
  bind_metric(option, options.metric);
  // No rule can pick the fuzziness of centres that no fit has made, so the engine refuses this 0.
  if (option.number_or_word("fuzziness", options.fuzziness)) options.fuzziness = 0;
}

}  // namespace covey
