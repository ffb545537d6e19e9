#include "host/methods/metrics/metric_kmeans.hpp"

#include <fmt/core.h>

#include "covey/error.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/maximin.hpp"
#include "host/methods/metrics/metric_lloyd.hpp"
#include "host/methods/metrics/metric_seeding.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/spread.hpp"

namespace covey {

void check_metric_options(const KMeans& method) {
  using enum Seeding;
  const Seeding init = method.init;
  if (!method.centers && init != automatic && init != kmeans_plus_plus && init != forgy &&
      init != maximin) {
    throw ConfigError{
        {.place = "init",
         .cause = fmt::format("this seeding needs squared distances, but the metric is {}",
                              name_of(method.metric)),
         .remedy = "use kmeans++, forgy, maximin or starting centres"}};
  }
}

Result fit_kmeans_by_metric(Engine& engine, const KMeans& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  const Rows& rows = engine.rows();
  const bool has_medians = method.metric == Metric::manhattan;
  const Dissimilarity metric = engine.data().dissimilarity();
  const std::vector<double> given =
      method.centers ? engine.data().prepare_centers(*method.centers) : std::vector<double>{};
  const OrderedFeatures features{
      engine, std::vector(rows.d, has_medians ? Statistic::median : Statistic::mode), method.k, {}};
  const auto seed = [&](const Centers& centers, std::int64_t first_set) {
    SeedingOptions options{
        .trials = method.n_trials, .seed = settings.seed, .first_set = first_set};
    if (method.centers) {
      engine.upload(centers.values, given.data(), std::ssize(given));
    } else if (method.init == Seeding::forgy) {
      seed_forgy(engine, centers, options);
    } else {
      // maximin has one answer, so further restarts are drawn.
      const auto [sets, k, d] = centers.shape;
      const std::int64_t own = method.init == Seeding::maximin && first_set == 0 ? 1 : 0;
      if (own == 1) seed_maximin(engine, {centers.values, {1, k, d}});
      options.first_set += own;
      if (sets > own)
        seed_by_cost(engine, {centers.at(own, 0), {sets - own, k, d}}, metric, options);
    }
  };
  const double max_shift =
      has_medians && method.tol > 0 ? method.tol * trimmed_variance(engine) : 0;
  return fit_by_metric(engine, features,
                       {.algorithm = "kmeans",
                        .k = method.k,
                        .n_init = restarts(method, rows.n, rows.d),
                        .metric = metric,
                        .lloyd = {method.max_iter, max_shift, method.empty_action},
                        .seed = seed,
                        .with_distances = settings.distances});
}

}  // namespace covey
