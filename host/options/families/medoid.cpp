#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

void bind_fields(Binder& option, KMedoids& method) {
  option("k", method.k);
  bind_metric(option, method.metric, point_metrics);
  option.init(method.init, method.centers,
              {{"auto", MedoidSeeding::automatic},
               {"kmeans++", MedoidSeeding::kmeans_plus_plus},
               {"forgy", MedoidSeeding::forgy},
               {"build", MedoidSeeding::build},
               {"park-jun", MedoidSeeding::park_jun}});
  option("n_init", method.n_init);
  option("max_seconds", method.max_seconds);
  option("max_iter", method.max_iter);
  if (method.algorithm == MedoidAlgorithm::park_jun) return;
  option("variant", method.variant,
         {{"faster", PamVariant::faster}, {"classic", PamVariant::classic}});
  if (method.algorithm == MedoidAlgorithm::pam) return;
  option("n_samples", method.n_samples);
  option("sample_size", method.sample_size);
}

void bind_fields(Binder& option, GlobalKMeans& method) {
  option("k", method.k);
  bind_metric(option, method.metric);
  option("max_seconds", method.max_seconds);
  option("n_candidates", method.n_candidates);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
}

template <MedoidAlgorithm algorithm>
constexpr auto medoids = bound<KMedoids, bind_fields, algorithm>;

}  // namespace

Family medoid_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "n_samples", .block = algorithm, .type = integer,
     .help = "The samples that clara clusters.", .min = 1, .max = 1e6},
    {.name = "sample_size", .block = algorithm, .type = integer,
     .help = "The rows in each of clara's samples. auto is 80 + 4k.", .min = 1, .max = max_count, .zero = "auto"},
    {.name = "n_candidates", .block = algorithm, .type = integer,
     .help = "The rows that global k-means tries as each new centre. auto is all up to 1000, or else 256 drawn by their cost.",
     .min = 1, .max = max_count, .zero = "auto"},
  };
  // clang-format on
  return {.methods =
              {
                  {"pam", "k-medoids, by swapping medoids with other rows.",
                   medoids<MedoidAlgorithm::pam>},
                  {"clara", "k-medoids for many rows: pam on samples, judged on all rows.",
                   medoids<MedoidAlgorithm::clara>},
                  {"park-jun", "k-medoids that moves each medoid within its cluster.",
                   medoids<MedoidAlgorithm::park_jun>},
                  {"global-kmeans", "k-means that adds the best of many candidates, k times.",
                   bound<GlobalKMeans, bind_fields, false>},
                  {"fast-global-kmeans", "Global k-means from only the most promising candidate.",
                   bound<GlobalKMeans, bind_fields, true>},
              },
          .options = std::move(options)};
}

}  // namespace covey
