#include "host/methods/kmeans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/seeding.hpp"
#include "host/methods/spread.hpp"

namespace covey {
namespace {

double products_a_pass(const KMeans& method, std::int64_t n, std::int64_t d) {
  // Below a few features, the cost of a centre is in comparing it.
  return static_cast<double>(n) * static_cast<double>(method.k) * static_cast<double>(d + 8);
}

std::int64_t restarts(const KMeans& method, std::int64_t n, std::int64_t d) {
  if (method.centers) return 1;
  if (method.n_init > 0) return method.n_init;
  return static_cast<std::int64_t>(std::clamp(1.5e8 / products_a_pass(method, n, d), 1.0, 10.0));
}

/// How many restarts run together: as many as fit in 40 bytes a row, or in 32 MB.
std::int64_t batch_sets(const Engine& engine, std::int64_t k) {
  const Rows& rows = engine.rows();
  const std::int64_t center_bytes =
      16 * (engine.sum_layout().record_words() + rows.d) + sizeof(ExactSum);
  const std::int64_t set_bytes = 16 * rows.n + k * center_bytes;
  return std::max<std::int64_t>(std::max<std::int64_t>(40 * rows.n, 32 << 20) / set_bytes, 1);
}

/// Works back from the final objective, which is exact: adding up the falls cancels nothing.
std::vector<HistoryEntry> history_of(const LloydOutcome& outcome, double objective,
                                     const PreparedRows& data) {
  const std::int64_t passes = std::ssize(outcome.passes);
  std::vector<HistoryEntry> history(outcome.iterations + 1);
  for (std::int64_t iteration = outcome.iterations; iteration >= 0; --iteration) {
    const std::int64_t pass = std::min(iteration, passes - 1);
    history[iteration] = {iteration, pass + 1, objective, outcome.passes[pass].seconds};
    if (iteration < passes) objective += data.cost(std::max(outcome.passes[pass].fall, 0.0));
  }
  return history;
}

std::string empty_warning(std::int64_t k, std::int64_t empty, double cost) {
  if (cost == 0) {
    return fmt::format(
        "{} of the {} clusters are empty, since only {} distinct rows exist; lower k", empty, k,
        k - empty);
  }
  return fmt::format("{} of the {} clusters are empty", empty, k);
}

}  // namespace

void check_options(const KMeans& method, const MatrixView& rows) {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  check_range("k", static_cast<double>(method.k), 1, unbounded);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("n_trials", static_cast<double>(method.n_trials), 0, max_candidates);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  if (method.k > rows.rows) {
    throw ConfigError{
        {.cause = fmt::format("k is {}, but there are only {} rows", method.k, rows.rows),
         .remedy = fmt::format("choose a k of at most {}", rows.rows)}};
  }
  if (method.centers && method.centers->rows != method.k) {
    throw ConfigError{{
        .cause = fmt::format("k is {}, but {} starting centres are given", method.k,
                             method.centers->rows),
        .remedy = "give one centre for each cluster, or change k",
    }};
  }
}

JobSize job_size(const KMeans& method, const MatrixView& rows) {
  const auto passes = static_cast<double>(std::min<std::int64_t>(method.max_iter, 50) + 1);
  return {.row_bytes = static_cast<double>(rows.rows * rows.cols * size_of(rows.dtype)),
          .products = products_a_pass(method, rows.rows, rows.cols) * passes *
                      static_cast<double>(restarts(method, rows.rows, rows.cols))};
}

Result fit_method(Engine& engine, const KMeans& method, const Settings& settings) {
  const Rows& rows = engine.rows();
  const std::int64_t n_init = restarts(method, rows.n, rows.d);
  const std::int64_t batch = std::min(n_init, batch_sets(engine, method.k));
  SeedingOptions seeding{.method = method.init,
                         .trials = method.n_trials > 0 ? method.n_trials : default_trials(method.k),
                         .seed = settings.seed};
  const bool tries_candidates = !method.centers && method.init == Seeding::kmeans_plus_plus;
  engine.set_time_limit(method.max_seconds);
  const LloydOptions lloyd{.max_iter = method.max_iter,
                           .max_shift = method.tol > 0 ? method.tol * trimmed_variance(engine) : 0,
                           .empty_action = method.empty_action};

  Partition best;
  LloydOutcome best_outcome;
  std::int64_t evaluations = 0;
  double batch_seconds = 0;
  for (std::int64_t first = 0; first < n_init; first += batch) {
    if (first > 0 && engine.must_stop(batch_seconds)) break;
    const double started = engine.seconds();
    const Shape shape{std::min(batch, n_init - first), method.k, rows.d};
    const auto values = method.centers
                            ? engine.upload(engine.data().prepare_centers(*method.centers))
                            : engine.allocate<double>(shape.values());
    const auto labels = engine.allocate<std::int32_t>(shape.sets * rows.n);
    const Centers centers{values.data(), shape};
    if (first == 0) {
      engine.reserve({.shape = shape,
                      .candidates = tries_candidates ? seeding.trials : 0,
                      .sums = engine.sum_layout(),
                      .many_passes = tries_candidates || method.max_iter > 0});
    }
    seeding.first_set = first;
    if (!method.centers) seed_centers(engine, centers, seeding);
    std::vector<LloydOutcome> outcomes = run_lloyd(engine, centers, labels, lloyd);
    for (const LloydOutcome& outcome : outcomes) evaluations += std::ssize(outcome.passes);
    Partition partition = best_partition(engine, centers, labels, settings.distances);
    if (first == 0 || partition.cost < best.cost) {
      best_outcome = std::move(outcomes[partition.set]);
      best = std::move(partition);
    }
    batch_seconds = engine.seconds() - started;
  }

  Result result = make_result(engine, "kmeans", best);
  result.iterations = best_outcome.iterations;
  result.converged = best_outcome.converged;
  result.history = history_of(best_outcome, result.objective, engine.data());
  result.evaluations = evaluations;
  result.n_init = n_init;
  if (best_outcome.empty_clusters > 0) {
    result.warnings.push_back(empty_warning(method.k, best_outcome.empty_clusters, best.cost));
  }
  return result;
}

}  // namespace covey
