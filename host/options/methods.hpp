#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "covey/kmeans.hpp"
#include "covey/matrix.hpp"
#include "covey/population.hpp"
#include "covey/result.hpp"
#include "covey/settings.hpp"
#include "host/io/read_options.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/options/binder.hpp"

namespace covey {

/// A method with its options filled in.
using BoundMethod = std::function<Result(const MatrixView& rows, const Settings& settings)>;

struct Method {
  std::string_view name;
  std::string_view help;
  BoundMethod (*bind)(Binder& option);
  /// The columns that it takes as categories.
  Categories categories = Categories::none;
  /// Whether its result has a Pareto front.
  bool has_front = false;
};

/// For partial_fit, which takes more than a BoundMethod does.
MiniBatchKMeans bind_minibatch(Binder& option);

/// The first one is the default.
std::span<const Method> methods();

void bind_metric(Binder& option, Metric& metric, std::span<const Metric> allowed = squared_metrics);
void bind_fitness_options(Binder& option, FitnessOptions& options);

}  // namespace covey
