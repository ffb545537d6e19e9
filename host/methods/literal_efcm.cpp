#include "host/methods/literal_efcm.hpp"

#include <fmt/core.h>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/population.hpp"
#include "host/methods/scorer.hpp"
#include "host/methods/searches/searches.hpp"
#include "host/methods/soft_result.hpp"
#include "kernels/steps/membership_steps.hpp"
#include "kernels/steps/search_steps.hpp"

namespace covey {

void check_literal_efcm(const FuzzyCMeans& method, const MatrixView& rows) {
  constexpr std::int64_t most_memberships = 20'000;
  check_range("exponent", method.exponent, 1, max_fuzziness);
  check_range("population", static_cast<double>(method.population), 1, max_population);
  if (rows.rows * method.k > most_memberships) {
    throw ConfigError{{
        .place = "variant",
        .cause = fmt::format("literal searches all {} x {} memberships, but its limit is {}",
                             rows.rows, method.k, most_memberships),
        .remedy = "use --variant size-weighted",
    }};
  }
  if (method.centers || method.n_init > 1) {
    throw ConfigError{{.place = "variant",
                       .cause = "literal starts once, from random memberships",
                       .remedy = "remove init and n_init, or use --variant size-weighted"}};
  }
}

Result fit_literal_efcm(Engine& engine, const FuzzyCMeans& method, const SoftRule& rule,
                        const Settings& settings) {
  // To the swarm, a row's k memberships are the coordinates of one centre.
  const Shape particles{method.population, engine.rows().n, method.k};
  const Shape clusters{method.population, method.k, engine.rows().d};
  const auto centers = engine.allocate<double>(clusters.values());
  const auto spreads = engine.allocate<double>(clusters.centers());
  const auto spread_of = [&](const Centers& shares) {
    return steps::SpreadOfShares{engine.rows(),
                                 shares,
                                 method.exponent,
                                 center_form(engine),
                                 {centers.data(), {shares.shape.sets, clusters.k, clusters.d}},
                                 spreads.data()};
  };
  Landscape landscape{.low = std::vector(method.k, 0.0), .high = std::vector(method.k, 1.0)};
  landscape.score = [&](const Population& swarm) {
    engine.for_each({steps::NormaliseShares{swarm.trials}, spread_of(swarm.trials),
                     steps::AddSpreads{clusters, spreads.data(), swarm.trial_costs}});
  };
  std::vector<double> first(particles.values());
  const Random random{settings.seed, Purpose::sample};
  for (std::int64_t i = 0; i < particles.values(); ++i) first[i] = random.uniform(0, 0, i);

  SearchRun search{engine,
                   engine.upload(first),
                   particles,
                   landscape,
                   {.limits = {method.max_iter, no_limit, 0}, .seed = settings.seed}};
  run_swarm(search, with_defaults({}));

  const steps::SpreadOfShares best = spread_of(search.best());
  engine.for_each({best});
  Result result = soft_result(engine, "efcm", best.centers, rule, {}, settings.distances);
  const Array<double> within = engine.download(spreads.data(), method.k);
  for (std::int64_t c = 0; c < method.k; ++c) result.within[c] = engine.data().cost(within[c]);
  result.within[0] += engine.data().directionless_weight();
  result.objective = reported_cost(engine, rule, search.history().back().objective);
  result.objective_name = "sum_of_variances";
  set_history(result, engine, rule, search.history());
  result.iterations = result.history.back().iteration;
  result.evaluations = search.evaluations();
  result.warnings.emplace_back(
      "the literal variant is for study: its objective is least where all clusters but one are "
      "single rows; use --variant size-weighted for real work");
  return result;
}

}  // namespace covey
