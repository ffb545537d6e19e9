#include "host/methods/kmeans.hpp"

#include <algorithm>
#include <limits>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/hartigan.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/metrics/metric_kmeans.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/spread.hpp"
#include "host/methods/starts.hpp"

namespace covey {

void check_options(const KMeans& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  if (has_own_centers(method.metric)) check_metric_options(method);
  if (method.online_phase) check_online_phase(method.metric);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("n_trials", static_cast<double>(method.n_trials), 0, max_candidates);
  check_range("rounds", static_cast<double>(method.rounds), 1, 100);
  check_range("oversampling", method.oversampling, 0.1, 100);
  check_range("n_subsamples", static_cast<double>(method.n_subsamples), 1, 1000);
  check_range("sample_fraction", method.sample_fraction, 0, 1);
  check_range("n_candidates", static_cast<double>(method.n_candidates), 0, unbounded);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  check_range("max_seconds", method.max_seconds, 0, unbounded);
}

JobSize job_size(const KMeans& method, const MatrixView& rows) {
  const std::int64_t passes = std::min<std::int64_t>(method.max_iter, 50) + 1;
  JobSize job = job_of_passes(static_cast<double>(passes * restarts(method, rows.rows, rows.cols)),
                              method.k, rows);
  job.is_screened = true;
  return job;
}

Result fit_method(Engine& engine, const KMeans& method, const Settings& settings) {
  if (has_own_centers(method.metric)) return fit_kmeans_by_metric(engine, method, settings);
  const Rows& rows = engine.rows();
  const std::int64_t n_init = restarts(method, rows.n, rows.d);
  const std::int64_t batch = std::min(n_init, batch_sets(engine, method.k));
  SeedingOptions seeding{.method = method.init,
                         .trials = method.n_trials,
                         .seed = settings.seed,
                         .rounds = method.rounds,
                         .oversampling = method.oversampling,
                         .subsamples = method.n_subsamples,
                         .sample_fraction = method.sample_fraction,
                         .candidates = method.n_candidates};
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
    const Centers centers{values.data(), shape};
    const Workload workload{
        .shape = shape, .sums = engine.sum_layout(), .many_passes = method.max_iter > 0};
    seeding.first_set = first;
    if (method.centers) {
      engine.reserve(workload);
    } else {
      seed_centers(engine, centers, seeding, workload);
    }
    const auto labels = engine.allocate<std::int32_t>(shape.sets * rows.n);
    std::vector<LloydOutcome> outcomes = method.online_phase
                                             ? run_hartigan(engine, centers, labels, lloyd)
                                             : run_lloyd(engine, centers, labels, lloyd);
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
  warn_of_empty_clusters(result, best_outcome.empty_clusters);
  return result;
}

}  // namespace covey
