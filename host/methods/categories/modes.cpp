#include "host/methods/categories/modes.hpp"

#include <algorithm>

#include "host/engine/checks.hpp"
#include "host/engine/statistics.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/metrics/metric_lloyd.hpp"
#include "host/methods/metrics/metric_seeding.hpp"
#include "host/methods/spread.hpp"

namespace covey {
namespace {

/// `fit` has its name, metric and tolerance, and gets the rest from the method.
template <class Method>
Result fit_centers(Engine& engine, const Method& method, const Settings& settings,
                   std::span<const Statistic> statistics, MetricFit fit) {
  engine.set_time_limit(method.max_seconds);
  CategorySeeder seeder{engine, fit.metric, method.init, method.centers, settings.seed};
  const OrderedFeatures features{engine, statistics, method.k,
                                 [&](const SortedColumn& column) { seeder.count(column); }};
  fit.k = method.k;
  fit.n_init = restarts(method, engine.rows().n, engine.rows().d);
  fit.lloyd.max_iter = method.max_iter;
  fit.lloyd.empty_action = method.empty_action;
  fit.seed = [&](const Centers& centers, std::int64_t first_set) {
    seeder.seed(centers, first_set);
  };
  fit.with_distances = settings.distances;
  return fit_by_metric(engine, features, fit);
}

}  // namespace

std::vector<std::uint8_t> categorical_mask(const KPrototypes& method, std::int64_t d) {
  std::vector<std::uint8_t> mask(d);
  for (const std::int64_t f : method.categorical) {
    check_range("categorical", static_cast<double>(f), 0, static_cast<double>(d - 1));
    mask[f] = 1;
  }
  return mask;
}

double default_gamma(const Engine& engine, const KPrototypes& method,
                     std::span<const double> weights) {
  const PreparedRows& data = engine.data();
  const std::vector<std::uint8_t> mask = categorical_mask(method, data.rows().d);
  const Threads threads{engine.compute().threads};
  double total = 0;
  for (std::int64_t first = 0, end = 0; first < std::ssize(mask); first = end + 1) {
    end = std::find(mask.begin() + first, mask.end(), 1) - mask.begin();
    if (end == first) continue;
    MatrixView numeric = data.original();
    numeric.data = data.rows().address(0, first);
    numeric.cols = end - first;
    for (std::int64_t f = first;
         const ColumnMoments& column : column_moments(numeric, weights, threads)) {
      const double deviation =
          column.deviation * (data.scaling().factor.empty() ? 1 : data.scaling().factor[f]);
      total += deviation * deviation;
      ++f;
    }
  }
  return total > 0 ? total / static_cast<double>(std::ranges::count(mask, 0)) : 1;
}

Result fit_method(Engine& engine, const KModes& method, const Settings& settings) {
  return fit_centers(engine, method, settings, std::vector(engine.rows().d, Statistic::mode),
                     {.algorithm = "kmodes", .metric = engine.data().dissimilarity()});
}

Result fit_method(Engine& engine, const KPrototypes& method, const Settings& settings) {
  const std::vector<std::uint8_t> mask = categorical_mask(method, engine.rows().d);
  std::vector<Statistic> statistics(mask.size(), Statistic::mean);
  for (const std::int64_t f : method.categorical) statistics[f] = Statistic::mode;
  const Buffer<std::uint8_t> uploaded = engine.upload(mask);
  const double gamma = method.gamma.value_or(1);
  Result result = fit_centers(
      engine, method, settings, statistics,
      {.algorithm = "kprototypes",
       .metric = {Dissimilarity::Kind::mixed, gamma, uploaded.data()},
       .lloyd = {.max_shift = method.tol > 0 ? method.tol * trimmed_variance(engine, mask) : 0}});
  result.model.categorical = mask;
  result.model.gamma = gamma;
  if (method.categorical.empty()) {
    result.warnings.emplace_back(
        "no feature holds categories, so this is k-means; name columns of codes with "
        "--categorical");
  }
  return result;
}

}  // namespace covey
