// Fuzzy c-means (Bezdek, 1981), with learnt cluster sizes (efcm) or three exponents (gfcm).
#include "host/methods/fuzzy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/descent.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/literal_efcm.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/soft_result.hpp"
#include "host/methods/starts.hpp"

namespace covey {
namespace {

/// Above this, the penalty of a small cluster could overflow.
constexpr double max_efcm_fuzziness = 5;
/// Iterations of k-means between seeds and fuzzy steps. They cost less than the steps they save,
/// and take the centres off single rows, which in many dimensions are far from all others.
constexpr std::int64_t warm_up = 10;

SoftRule rule_for(const FuzzyCMeans& method, const CollapseRisk& risk) {
  double m = method.fuzziness;
  if (m == 0) m = risk.fuzziness(method.fuzziness_rule);
  if (method.fuzziness == 0 && method.algorithm == FuzzyAlgorithm::efcm) {
    // Priors feed on themselves, and starve clusters well before fcm would collapse.
    m = method.fuzziness_rule == FuzzinessRule::automatic ? 1 + (m - 1) / 2
                                                          : std::min(m, max_efcm_fuzziness);
  }
  const auto or_m = [&](double given) {
    return method.algorithm == FuzzyAlgorithm::gfcm && given > 0 ? given : m;
  };
  return {SoftKind::fuzzy, or_m(method.m_membership), or_m(method.m_center),
          or_m(method.m_objective)};
}

void warn_of_starved_clusters(Result& result) {
  const std::vector<double>& priors = result.model.priors;
  const auto starved = std::ranges::count_if(
      priors, [&](double prior) { return prior * static_cast<double>(priors.size()) < 0.005; });
  if (starved == 0 || result.objective == 0) return;
  result.warnings.push_back(fmt::format(
      "{} of the {} clusters have shrunk to almost nothing; unless they are that rare, try "
      "--fuzziness {:.6g}, or fcm",
      starved, priors.size(), 1 + (result.model.fuzziness - 1) / 2));
}

}  // namespace

bool is_literal(const FuzzyCMeans& method) {
  return method.algorithm == FuzzyAlgorithm::efcm && method.variant == EfcmVariant::literal;
}

void check_options(const FuzzyCMeans& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  check_fuzziness("fuzziness", method.fuzziness,
                  method.algorithm == FuzzyAlgorithm::efcm ? max_efcm_fuzziness : max_fuzziness);
  check_fuzziness("m_membership", method.m_membership);
  check_range("m_center", method.m_center, 0, max_fuzziness);
  check_range("m_objective", method.m_objective, 0, max_fuzziness);
  if (is_literal(method)) check_literal_efcm(method, rows);
}

JobSize job_size(const FuzzyCMeans& method, const MatrixView& rows) {
  // A fuzzy pass takes about five times as long as one of k-means.
  const std::int64_t passes = 5 * (std::min<std::int64_t>(method.max_iter, 50) + 1);
  return job_of_passes(static_cast<double>(passes * restarts(method, rows.rows, rows.cols)),
                       method.k, rows);
}

Result fit_method(Engine& engine, const FuzzyCMeans& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  const CollapseRisk risk{engine};
  const SoftRule rule = rule_for(method, risk);
  if (is_literal(method)) return fit_literal_efcm(engine, method, rule, settings);

  const Rows& rows = engine.rows();
  const Shape shape{restarts(method, rows.n, rows.d), method.k, rows.d};
  const std::vector<double> given =
      method.centers ? engine.data().prepare_centers(*method.centers) : std::vector<double>{};
  const auto values =
      method.centers ? engine.upload(given) : engine.allocate<double>(shape.values());
  const Centers centers{values.data(), shape};
  std::int64_t evaluations = method.centers
                                 ? 0
                                 : make_starts(engine, centers, method.init, settings.seed,
                                               std::min(warm_up, method.max_iter));

  const bool has_priors = method.algorithm == FuzzyAlgorithm::efcm;
  const std::vector<DescentOutcome> outcomes = descend(
      engine,
      {engine, {.rule = rule, .shape = shape, .takes_steps = true, .reach = reach_of(given)}},
      centers,
      {.max_iter = method.max_iter,
       .tol = method.tol,
       .priors = has_priors ? std::optional{method.prior_update} : std::nullopt,
       .stage = "fuzzy c-means"});
  evaluations += passes_of(outcomes);
  const std::int64_t set = best_of(outcomes);
  const DescentOutcome& best = outcomes[set];

  constexpr std::array names{"fcm", "efcm", "gfcm"};
  const Centers winner{centers.at(set, 0), {1, shape.k, shape.d}};
  Result result = soft_result(engine, names.at(static_cast<int>(method.algorithm)), winner, rule,
                              best.priors, settings.distances);
  set_history(result, engine, rule, best.history);
  result.iterations = result.history.back().iteration;
  result.converged = best.converged;
  result.evaluations = evaluations;
  result.n_init = shape.sets;
  const bool own_exponent = method.algorithm == FuzzyAlgorithm::gfcm && method.m_membership > 0;
  risk.warn(result, own_exponent ? "--m-membership" : "--fuzziness");
  warn_of_starved_clusters(result);
  warn_of_empty_clusters(result, std::ranges::count(result.sizes, 0));
  return result;
}

}  // namespace covey
