#include "covey/error.hpp"
#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

template <class Options>
void bind_shared(Binder& option, Options& method) {
  option("k", method.k);
  option.init(method.init, method.centers,
              {{"cao", CategorySeeding::cao},
               {"kmeans++", CategorySeeding::kmeans_plus_plus},
               {"forgy", CategorySeeding::forgy}});
  if constexpr (requires { method.n_init; }) option("n_init", method.n_init);
  option("max_iter", method.max_iter);
  option("max_seconds", method.max_seconds);
  if constexpr (requires { method.tol; }) option("tol", method.tol);
}

/// auto keeps the method's own.
void bind_fuzziness(Binder& option, double& fuzziness) {
  const double usual = fuzziness;
  if (option.number_or_word("fuzziness", fuzziness)) {
    throw ConfigError{{.place = "fuzziness",
                       .cause = "this rule is for numbers, not categories",
                       .remedy = "give a number a little above 1"}};
  }
  if (fuzziness == 0) fuzziness = usual;
}

void bind_fields(Binder& option, KModes& method) {
  bind_shared(option, method);
  bind_empty_action(option, method.empty_action);
}

void bind_fields(Binder& option, KPrototypes& method) {
  bind_shared(option, method);
  bind_empty_action(option, method.empty_action);
  option("gamma", method.gamma);
  method.categorical = option.categorical();
}

void bind_fields(Binder& option, FuzzyKModes& method) {
  bind_shared(option, method);
  bind_fuzziness(option, method.fuzziness);
  option("centroids", method.centroids, {{"hard", Centroids::hard}, {"fuzzy", Centroids::fuzzy}});
}

void bind_fields(Binder& option, NsgaFmc& method) {
  bind_shared(option, method);
  bind_fuzziness(option, method.fuzziness);
  option("population", method.population);
  option("crossover_rate", method.crossover_rate);
  option("mutation_rate", method.mutation_rate);
}

}  // namespace

Family category_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "gamma", .block = algorithm, .type = number,
     .help = "What a category that differs costs, beside squared distances. By default it is the mean variance of the numeric features.", .min = 0, .max = 1e240},
    {.name = "centroids", .block = algorithm, .type = choice,
     .help = "Whether a centre holds one category of each feature, or a share of each category."},
  };
  // clang-format on
  return {
      .methods =
          {
              {"kmodes", "k-modes, which takes every column as categories.",
               bound<KModes, bind_fields>, Categories::all},
              {"fuzzy-kmodes", "Fuzzy k-modes.", bound<FuzzyKModes, bind_fields>, Categories::all},
              {"nsga-fmc", "A Pareto front of fuzzy clusterings of categories.",
               bound<NsgaFmc, bind_fields>, Categories::all, /*has_front=*/true},
              {"kprototypes", "k-prototypes, for numbers beside categories.",
               bound<KPrototypes, bind_fields>, Categories::text},
          },
      .options = std::move(options)};
}

}  // namespace covey
