#include "host/methods/pairs/global_kmeans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/pairs/pair_pass.hpp"
#include "host/methods/spread.hpp"
#include "host/methods/starts.hpp"

namespace covey {
namespace {

std::int64_t candidates_for(const GlobalKMeans& method, std::int64_t n) {
  if (method.n_candidates > 0) return std::min(method.n_candidates, n);
  return n <= 1000 ? n : 256;
}

class Grower {
 public:
  Grower(Engine& engine, const GlobalKMeans& method, std::uint64_t seed, double time_share)
      : engine_(engine),
        method_(method),
        random_{seed, Purpose::medoids},
        time_share_(time_share),
        members_(weighted_rows(engine)),
        lloyd_{method.max_iter, method.tol > 0 ? method.tol * trimmed_variance(engine) : 0} {}

  Growth run() {
    // One iteration takes any row to the mean.
    try_each({members_.front()}, {.max_iter = 2});
    for (std::int64_t k = 2; k <= method_.k && !engine_.must_stop(0, time_share_); ++k) {
      RowNumbers rows = candidates(k);
      if (method_.fast && rows.size() > 1) rows = {most_promising(rows)};
      try_each(rows, lloyd_);
      engine_.report({"growing", k, method_.k});
    }
    return std::move(growth_);
  }

 private:
  /// Rows that are on a centre already would change nothing.
  RowNumbers candidates(std::int64_t k) const {
    const Rows& rows = engine_.data().rows();
    std::vector<double> costs(rows.n);
    RowNumbers costly;
    for (const std::int64_t row : members_) {
      costs[row] = rows.weight(row) * growth_.partition.distances[row];
      if (costs[row] > 0) costly.push_back(row);
    }
    if (costly.empty()) return {members_.front()};
    const std::int64_t count = candidates_for(method_, std::ssize(members_));
    return count < std::ssize(members_) ? draw_by_cost(costs, count, random_, k) : costly;
  }

  std::int64_t most_promising(const RowNumbers& rows) {
    const std::int64_t n = engine_.rows().n;
    const RowList queries{engine_, rows};
    const auto nearest = engine_.allocate<double>(n);
    engine_.upload(nearest.data(), growth_.partition.distances.data(), n);
    const auto gains = engine_.allocate<std::int64_t>(queries.size());
    const auto leaving = engine_.allocate<std::int32_t>(queries.size());
    SwapGains additions{
        .nearest = nearest.data(), .gains = gains.data(), .leaving = leaving.data()};
    additions.set_grid(growth_.partition.cost, n);
    const Pairs pairs{{Dissimilarity::Kind::squared}, queries.set(), {.count = n}};
    if (!run_pass(engine_, "candidates", time_share_, {pairs, additions})) return rows.front();
    const Array<std::int64_t> saved = engine_.on_host(gains);
    return rows[std::ranges::max_element(saved) - saved.begin()];
  }

  /// Runs Lloyd from the centres so far and each of these rows, a batch at a time, and keeps the
  /// best.
  void try_each(const RowNumbers& rows, const LloydOptions& lloyd) {
    const Array<double> before = growth_.partition.centers;
    const std::int64_t d = engine_.rows().d;
    const std::int64_t k = std::ssize(before) / d + 1;
    const std::int64_t batch = std::min(std::ssize(rows), batch_sets(engine_, k));
    const std::vector<double> added = values_of_rows(engine_, rows);
    engine_.reserve({.shape = {batch, k, d}, .sums = engine_.sum_layout(), .many_passes = true});
    for (std::int64_t first = 0; first < std::ssize(rows); first += batch) {
      if (first > 0 && engine_.must_stop(0, time_share_)) break;
      const std::int64_t sets = std::min(batch, std::ssize(rows) - first);
      std::vector<double> starts;
      for (std::int64_t set = first; set < first + sets; ++set) {
        starts.insert(starts.end(), before.begin(), before.end());
        starts.insert(starts.end(), added.begin() + set * d, added.begin() + (set + 1) * d);
      }
      const Buffer<double> values = engine_.upload(starts);
      const Centers centers{values.data(), {sets, k, d}};
      const auto labels = engine_.allocate<std::int32_t>(sets * engine_.rows().n);
      const std::vector<LloydOutcome> outcomes = run_lloyd(engine_, centers, labels, lloyd);
      for (const LloydOutcome& outcome : outcomes)
        growth_.evaluations += std::ssize(outcome.passes);
      Partition best = best_partition(engine_, centers, labels, /*with_distances=*/true);
      if (first > 0 && best.cost >= growth_.partition.cost) continue;
      growth_.converged = outcomes[best.set].converged;
      growth_.empty_clusters = outcomes[best.set].empty_clusters;
      growth_.partition = std::move(best);
    }
    growth_.history.push_back(
        {k - 1, growth_.evaluations, growth_.partition.cost, engine_.seconds()});
  }

  Engine& engine_;
  const GlobalKMeans& method_;
  Random random_;
  double time_share_;
  RowNumbers members_;
  LloydOptions lloyd_;
  Growth growth_;
};

/// Adds random rows as the centres that there was no time for.
Partition completed(Engine& engine, const Partition& partial, std::int64_t k, std::uint64_t seed) {
  const std::int64_t d = engine.rows().d;
  const auto values = engine.allocate<double>(k * d);
  const Centers centers{values.data(), {1, k, d}};
  engine.upload(centers.values, partial.centers.data(), std::ssize(partial.centers));
  seed_forgy(engine, centers, {.seed = seed}, std::ssize(partial.sizes));
  engine.reserve({.shape = centers.shape});
  const auto labels = engine.allocate<std::int32_t>(engine.rows().n);
  engine.assign({.centers = centers, .labels = labels.data()});
  return best_partition(engine, centers, labels, /*with_distances=*/true);
}

}  // namespace

Growth grow_centers(Engine& engine, const GlobalKMeans& method, std::uint64_t seed,
                    double time_share) {
  return Grower{engine, method, seed, time_share}.run();
}

void check_options(const GlobalKMeans& method, const MatrixView& rows) {
  check_k(method.k, std::nullopt, rows);
  check_range("n_candidates", static_cast<double>(method.n_candidates), 0, unbounded);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  check_metric(method.metric);
}

JobSize job_size(const GlobalKMeans& method, const MatrixView& rows) {
  // Each of k steps has on average k / 2 centres, and Lloyd takes about 20 passes.
  const auto candidates = static_cast<double>(candidates_for(method, rows.rows));
  const auto k = static_cast<double>(method.k);
  return job_of_passes(method.fast ? candidates + 10 * k : 10 * k * candidates, method.k, rows);
}

Result fit_method(Engine& engine, const GlobalKMeans& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  Growth growth = grow_centers(engine, method, settings.seed, 0.9);
  const std::int64_t reached = std::ssize(growth.history);
  if (reached < method.k) {
    growth.partition = completed(engine, growth.partition, method.k, settings.seed);
  }
  if (!settings.distances) growth.partition.distances = {};
  Result result =
      make_result(engine, method.fast ? "fast-global-kmeans" : "global-kmeans", growth.partition);
  result.history = std::move(growth.history);
  for (HistoryEntry& entry : result.history) {
    entry.objective = engine.data().cost(entry.objective) + engine.data().directionless_weight();
    result.objective_by_k.push_back(entry.objective);
  }
  result.iterations = reached - 1;
  result.evaluations = growth.evaluations;
  result.converged = growth.converged && reached == method.k;
  warn_of_empty_clusters(result, growth.empty_clusters);
  if (reached < method.k) {
    result.warnings.push_back(
        fmt::format("the fit was stopped at {} centres, so the other {} are random rows", reached,
                    method.k - reached));
  }
  return result;
}

}  // namespace covey
