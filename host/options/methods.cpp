#include "host/options/methods.hpp"

#include "host/options/families/family.hpp"
#include "host/options/text_bindings.hpp"

namespace covey {

const std::vector<Family>& families() {
  static const std::vector<Family> all{kmeans_family(),  constrained_family(), fuzzy_family(),
                                       medoid_family(),  category_family(),    search_family(),
                                       ensemble_family()};
  return all;
}

std::span<const Method> methods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> joined;
    for (const Family& family : families()) {
      joined.insert(joined.end(), family.methods.begin(), family.methods.end());
    }
    return joined;
  }();
  return all;
}

void bind_metric(Binder& option, Metric& metric, std::span<const Metric> allowed) {
  if (reads_documents(option.config())) metric = Metric::cosine;
  Words names;
  for (const Metric choice : allowed) names.emplace_back(name_of(choice));
  if (const auto index = option.choose("metric", std::string{name_of(metric)}, names)) {
    metric = allowed[*index];
  }
}

void bind_seeding(Binder& option, Seeding& init, std::optional<MatrixView>& centers) {
  option.init(init, centers,
              {{"auto", Seeding::automatic},
               {"kmeans++", Seeding::kmeans_plus_plus},
               {"kmeans-parallel", Seeding::kmeans_parallel},
               {"forgy", Seeding::forgy},
               {"random-partition", Seeding::random_partition},
               {"maximin", Seeding::maximin},
               {"bradley-fayyad", Seeding::bradley_fayyad},
               {"far-efficient", Seeding::far_efficient},
               {"park-jun", Seeding::park_jun},
               {"density", Seeding::density},
               {"global-kmeans", Seeding::global},
               {"fast-global-kmeans", Seeding::fast_global}});
}

}  // namespace covey
