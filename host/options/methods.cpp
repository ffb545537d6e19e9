// To add a method, write a `bind_fields` for its struct and a line in `registry`. Any option that
// is new also needs a line in option_table.cpp.
#include "host/options/methods.hpp"

#include <array>

#include "covey/covey.hpp"

namespace covey {
namespace {

void bind_fields(Binder& option, KMeans& method) {
  option("k", method.k);
  option("metric", method.metric,
         {{"sqeuclidean", Metric::sqeuclidean}, {"cosine", Metric::cosine}});
  option.init(method.init, method.centers,
              {{"kmeans++", Seeding::kmeans_plus_plus}, {"forgy", Seeding::forgy}});
  option("n_init", method.n_init);
  option("n_trials", method.n_trials);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  option("max_seconds", method.max_seconds);
  option("empty_action", method.empty_action,
         {{"relocate", EmptyAction::relocate},
          {"keep", EmptyAction::keep},
          {"error", EmptyAction::error}});
}

template <class Options>
BoundMethod bound(Binder& option) {
  Options method;
  bind_fields(option, method);
  return [method](const MatrixView& rows, const Settings& settings) {
    return fit(rows, method, settings);
  };
}

constexpr auto registry = std::to_array<Method>({
    {"kmeans", "Lloyd's k-means.", bound<KMeans>},
});

}  // namespace

std::span<const Method> methods() {
  return registry;
}

}  // namespace covey
