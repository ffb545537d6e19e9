// Breathing k-means (Fritzke, 2020), with a few far rows in each breath.
#include "host/methods/memetic/breathing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/memetic/methods.hpp"
#include "host/methods/memetic/progress.hpp"
#include "host/methods/scorer.hpp"
#include "host/methods/spread.hpp"

namespace covey {
namespace {

/// Each breath also adds up to this many rows that lie far from their centres. Splitting a cluster
/// does not reach a few outliers in it.
constexpr std::int64_t far_rows = 3;

/// Adds a centre beside each of the `depth` whose clusters cost most, and some far rows while there
/// is `room` for more. Returns how many in all.
std::int64_t breathe_in(const Improver& improver, Solution& solution, std::int64_t depth,
                        std::int64_t room, Uniforms random) {
  const std::int64_t d = improver.engine().rows().d;
  std::vector<std::int64_t> order(solution.within.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int64_t c) { return std::pair{-solution.within[c], c}; });
  const double reach = 0.01 * std::sqrt(improver.mean_cost(solution));
  std::vector<double>& centers = solution.centers;
  for (std::int64_t i = 0; i < depth; ++i) {
    for (std::int64_t f = 0; f < d; ++f) {
      centers.push_back(centers[order[i] * d + f] + reach * (random.next() - 0.5));
    }
    center_form(improver.engine()).impose(&centers[centers.size() - d], d);
  }
  const std::int64_t far = std::min({far_rows, std::ssize(solution.far_rows) / d, room - depth});
  centers.insert(centers.end(), solution.far_rows.begin(), solution.far_rows.begin() + far * d);
  return depth + far;
}

}  // namespace

bool breathe(Improver& improver, const BreathingKMeans& method, Solution current,
             Champion& champion, Random random, std::int64_t restart) {
  const std::int64_t room =
      method.k == 1 ? 0 : std::min(method.k, improver.engine().rows().n - method.k);
  std::int64_t depth = std::min(method.breathing_depth, room);
  double record = current.cost;
  for (std::int64_t breath = 0; depth > 0 && record > 0; ++breath) {
    if (breath == method.max_iter || !std::isfinite(current.cost)) return false;
    // Utilities need only rough centres.
    const Effort in = improver.until_gain_below(10 * method.tol, current);
    Effort out = improver.until_gain_below(method.tol, current);
    out.far_rows = far_rows;
    // The improver draws item 0.
    const std::int64_t added =
        breathe_in(improver, current, depth, room, {random, restart, breath, 1});
    if (!improver.drop_centers({&current, 1}, added, in)) return false;
    improver.improve({&current, 1}, out);
    champion.book(current, improver);
    report_progress(improver.engine(), breathing_stage, breath + 1, method.max_iter);
    if (current.cost < (1 - method.tol) * record) {
      record = current.cost;
    } else {
      --depth;
    }
  }
  return true;
}

void check_options(const BreathingKMeans& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("breathing_depth", static_cast<double>(method.breathing_depth), 0, 1e6);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("max_evaluations", static_cast<double>(method.max_evaluations), 0, 1e18);
  check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  check_range("max_seconds", method.max_seconds, 0, unbounded);
}

JobSize job_size(const BreathingKMeans& method, const MatrixView& rows) {
  const std::int64_t passes =
      100 * (method.breathing_depth + 1) * std::max<std::int64_t>(method.n_init, 1);
  return job_of_passes(static_cast<double>(std::min(passes, budget_of(method.max_evaluations))),
                       method.k, rows);
}

Result fit_method(Engine& engine, const BreathingKMeans& method, const Settings& settings) {
  const std::int64_t budget = budget_of(method.max_evaluations);
  engine.set_time_limit(0.95 * method.max_seconds);
  const Random random{settings.seed, Purpose::breathing};
  Improver improver{engine, {}, budget - kept_for_polish(budget), random};
  const Effort lloyd{.max_iter = 300,
                     .max_shift = method.tol > 0 ? method.tol * trimmed_variance(engine) : 0,
                     .far_rows = far_rows};

  Champion champion;
  std::int64_t restart = 0;
  do {
    Solution current =
        method.centers && restart == 0
            ? Solution{engine.data().prepare_centers(*method.centers)}
            : improver.seed(1, method.k, method.init, settings.seed, restart).front();
    improver.improve({&current, 1}, lloyd);
    champion.book(current, improver);
    champion.converged = breathe(improver, method, std::move(current), champion, random, restart);
  } while (++restart < method.n_init && improver.can_spend(2));

  engine.set_time_limit(method.max_seconds);
  improver.set_budget(budget);
  const Effort polish = improver.has_small_clusters(method.k)
                            ? Effort{.moves = Effort::all}
                            : improver.until_gain_below(method.tol / 1000, champion.best);
  Result result =
      finish(improver, std::move(champion), polish, "breathing-kmeans", settings.distances);
  result.n_init = restart;
  return result;
}

}  // namespace covey
