// A family is a few methods with the options that only they take. Options that several families
// take are in option_table.cpp.
#pragma once

#include <vector>

#include "covey/covey.hpp"
#include "host/options/methods.hpp"

namespace covey {

struct Family {
  std::vector<Method> methods;
  std::vector<Option> options;
};

Family kmeans_family();
Family constrained_family();
Family fuzzy_family();
Family medoid_family();
Family category_family();
Family search_family();
Family ensemble_family();

const std::vector<Family>& families();

void bind_seeding(Binder& option, Seeding& init, std::optional<MatrixView>& centers);
void bind_empty_action(Binder& option, EmptyAction& action);

template <class Options>
void bind_common(Binder& option, Options& method,
                 std::span<const Metric> metrics = squared_metrics) {
  option("k", method.k);
  bind_metric(option, method.metric, metrics);
  bind_seeding(option, method.init, method.centers);
  option("n_init", method.n_init);
  option("max_seconds", method.max_seconds);
}

/// `algorithm` is one value, or none, for a struct that serves several methods.
template <class Options, void (*bind)(Binder&, Options&), auto... algorithm>
BoundMethod bound(Binder& option) {
  Options method{algorithm...};
  bind(option, method);
  return [method](const MatrixView& rows, const Settings& settings) {
    return fit(rows, method, settings);
  };
}

}  // namespace covey
