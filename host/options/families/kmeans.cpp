#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

void bind_fields(Binder& option, KMeans& method) {
  bind_common(option, method, kmeans_metrics);
  option("n_trials", method.n_trials);
  option("rounds", method.rounds);
  option("oversampling", method.oversampling);
  option("n_subsamples", method.n_subsamples);
  option("sample_fraction", method.sample_fraction);
  option("n_candidates", method.n_candidates);
  option("online_phase", method.online_phase);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  bind_empty_action(option, method.empty_action);
}

void bind_fields(Binder& option, MiniBatchKMeans& method) {
  bind_common(option, method);
  option("batch_size", method.batch_size);
  option("max_iter", method.max_iter);
  option("patience", method.patience);
}

}  // namespace

Family kmeans_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "n_trials", .block = algorithm, .type = integer,
     .help = "Candidates for each k-means++ centre. auto is 2 + floor(ln k). kmeans-parallel takes more where they are cheap.",
     .min = 1, .max = 32, .zero = "auto"},
    {.name = "rounds", .block = algorithm, .type = integer,
     .help = "Passes in which kmeans-parallel draws candidates.", .min = 1, .max = 100},
    {.name = "oversampling", .block = algorithm, .type = number,
     .help = "Candidates that each of those passes draws, as a multiple of k.", .min = 0.1, .max = 100},
    {.name = "n_subsamples", .block = algorithm, .type = integer,
     .help = "The samples that bradley-fayyad clusters.", .min = 1, .max = 1000},
    {.name = "sample_fraction", .block = algorithm, .type = number,
     .help = "Each one's share of the rows. It has at least 10 k.", .min = 0, .max = 1},
    {.name = "online_phase", .block = algorithm, .type = boolean,
     .help = "After Lloyd's iterations, move single rows for as long as that lowers the objective (Hartigan's method)."},
    {.name = "batch_size", .block = algorithm, .type = integer,
     .help = "The rows in each batch.", .min = 1, .max = 1e8},
    {.name = "empty_action", .block = algorithm, .type = choice,
     .help = "What happens to a cluster that loses all its rows."},
  };
  // clang-format on
  return {.methods =
              {
                  {"kmeans", "Lloyd's k-means.", bound<KMeans, bind_fields>},
                  {"minibatch-kmeans", "k-means on small random batches.",
                   bound<MiniBatchKMeans, bind_fields>},
              },
          .options = std::move(options)};
}

void bind_empty_action(Binder& option, EmptyAction& action) {
  option("empty_action", action,
         {{"relocate", EmptyAction::relocate},
          {"keep", EmptyAction::keep},
          {"error", EmptyAction::error}});
}

MiniBatchKMeans bind_minibatch(Binder& option) {
  MiniBatchKMeans method;
  bind_fields(option, method);
  return method;
}

}  // namespace covey
