#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

void bind_fields(Binder& option, Ensemble& method) {
  // A value makes it required.
  if (method.algorithm == Consensus::cspa) method.k = KMeans{}.k;
  option("k", method.k);
  bind_metric(option, method.metric);
  option("max_seconds", method.max_seconds);
  option.members(method.members);
  option.range("member_k", method.member_k_min, method.member_k_max);
  if (method.algorithm == Consensus::mdsce) {
    option("population", method.population);
    option("n_neighbors", method.n_neighbors);
    option("n_parents", method.n_parents);
    option("max_iter", method.max_iter);
    return;
  }
  option("n_members", method.n_members);
  if (method.algorithm == Consensus::cspa) return;
  option("merge_threshold", method.merge_threshold);
  option("certainty_threshold", method.certainty_threshold);
}

}  // namespace

Family ensemble_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "members", .block = algorithm, .type = paths,
     .help = "Files of labels, or folders of fits, to combine. By default the ensemble fits its own members."},
    {.name = "n_members", .block = algorithm, .type = integer,
     .help = "The number of short k-means fits to combine.", .min = 1, .max = 1000},
    {.name = "member_k", .block = algorithm, .type = text,
     .help = "The range of the members' k, such as 5..20. auto is k to 2 k; without a k, and for mdsce up to k = 10, it is 5..20."},
    {.name = "merge_threshold", .block = algorithm, .type = number,
     .help = "Without a k, clusters are merged while their correlation is at least this.", .min = -1, .max = 1},
    {.name = "certainty_threshold", .block = algorithm, .type = number,
     .help = "Without a k, a group is kept if more than this share of the members put some row in it.", .min = 0, .max = 1},
    {.name = "n_neighbors", .block = algorithm, .type = integer,
     .help = "The nearest rows that a row's connectivity counts.", .min = 1, .max = 100},
    {.name = "n_parents", .block = algorithm, .type = integer,
     .help = "The individuals that are combined into each child.", .min = 2, .max = 100},
  };
  // clang-format on
  return {.methods = {{"cspa", "An ensemble, by a spectral cut of how often rows are put together.",
                       bound<Ensemble, bind_fields, Consensus::cspa>},
                      {"dsce", "An ensemble that merges its members' most similar clusters.",
                       bound<Ensemble, bind_fields, Consensus::dsce>},
                      {.name = "mdsce",
                       .help = "An ensemble bred for compact and for connected clusters.",
                       .bind = bound<Ensemble, bind_fields, Consensus::mdsce>,
                       .has_front = true}},
          .options = std::move(options)};
}

}  // namespace covey
