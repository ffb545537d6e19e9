#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

void bind_fields(Binder& option, RoughKMeans& method) {
  bind_common(option, method);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  option("threshold", method.threshold);
  option("lower_weight", method.lower_weight);
  option("density_weighted", method.density_weighted);
  option("bandwidth", method.bandwidth);
  option("density_sample", method.density_sample);
}

void bind_fields(Binder& option, BalancedKMeans& method) {
  bind_common(option, method);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  option("size_min", method.size_min);
  option("size_max", method.size_max);
}

void bind_fields(Binder& option, RivalLearning& method) {
  option("k", method.k);
  bind_metric(option, method.metric);
  bind_seeding(option, method.init, method.centers);
  option("max_seconds", method.max_seconds);
  option("learning_rate", method.learning_rate);
  option("rival_rate", method.rival_rate);
  option("epochs", method.epochs);
  option("min_share", method.min_share);
}

}  // namespace

Family constrained_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "threshold", .block = algorithm, .type = number,
     .help = "A row belongs to every centre within this times its least distance.", .min = 1, .max = 1e6},
    {.name = "lower_weight", .block = algorithm, .type = number,
     .help = "The share of a centre that the rows which are surely its own decide.", .min = 0, .max = 1},
    {.name = "density_weighted", .block = algorithm, .type = boolean,
     .help = "Weight each row by the density around it, so that noise counts for little."},
    {.name = "bandwidth", .block = algorithm, .type = number,
     .help = "The width of that density's kernel, in scaled units. auto is half the root mean square distance of a k-means fit.", .min = 1e-120, .max = 1e120, .zero = "auto"},
    {.name = "density_sample", .block = algorithm, .type = integer,
     .help = "The most rows that a density is summed over.", .min = 1, .max = max_count},
    {.name = "size_min", .block = algorithm, .type = integer,
     .help = "The fewest rows in a cluster. With neither bound, the sizes are equal.", .min = 0, .max = max_count},
    {.name = "size_max", .block = algorithm, .type = integer,
     .help = "The most rows in a cluster.", .min = 1, .max = max_count},
    {.name = "learning_rate", .block = algorithm, .type = number,
     .help = "How far the winning centre moves towards a row.", .min = 0, .max = 1},
    {.name = "rival_rate", .block = algorithm, .type = number,
     .help = "How far the runner-up moves away from it.", .min = 0, .max = 1},
    {.name = "epochs", .block = algorithm, .type = integer,
     .help = "Rounds of learning, each on at most 4096 rows.", .min = 0, .max = 1e6},
    {.name = "min_share", .block = algorithm, .type = number,
     .help = "A centre that is nearest to less than this share of the rows is dropped.", .min = 0, .max = 1},
  };
  // clang-format on
  return {.methods = {{"rough-kmeans",
                       "k-means in which doubtful rows lie on the boundary of several clusters.",
                       bound<RoughKMeans, bind_fields>},
                      {"balanced-kmeans", "k-means with equal, or bounded, cluster sizes.",
                       bound<BalancedKMeans, bind_fields>},
                      {"rpcl",
                       "Rival penalised competitive learning, which keeps as many of its k centres "
                       "as it needs.",
                       bound<RivalLearning, bind_fields>}},
          .options = std::move(options)};
}

}  // namespace covey
