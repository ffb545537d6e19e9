#include "host/methods/pairs/seedings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/methods/cluster_means.hpp"
#include "host/methods/maximin.hpp"
#include "host/methods/pairs/central_rows.hpp"
#include "host/methods/pairs/density.hpp"
#include "host/methods/pairs/global_kmeans.hpp"

namespace covey {
namespace {

/// Writes these centres, and random rows for any that are missing.
void fill_set(Engine& engine, const Centers& centers, const SeedingOptions& options,
              std::span<const double> values) {
  const std::int64_t count = std::ssize(values);
  if (count > 0) engine.upload(centers.values, values.data(), count);
  const std::int64_t given = count / centers.shape.d;
  if (given < centers.shape.k) seed_forgy(engine, centers, options, given);
}

/// The first row of largest score.
template <class Score>
std::int64_t best_of(const RowNumbers& rows, Score score) {
  return *std::ranges::max_element(rows, {}, score);
}

/// Every row's distance to one row.
Array<double> distances_to_row(Engine& engine, const Dissimilarity& metric, std::int64_t row) {
  const NearestBuffers found{engine, 1, engine.rows().n};
  engine.pair_reduce({{metric, {.count = engine.rows().n}, {.count = 1, .first = row}}, found.out});
  return engine.on_host(found.distances);
}

/// Two rows are no farther apart than their distances to the mean add up to, so only the outer
/// rows need to meet each other. Empty if time runs out.
RowNumbers farthest_pair(Engine& engine, RowNumbers rows) {
  const Dissimilarity metric = engine.data().dissimilarity();
  if (metric.kind == Dissimilarity::Kind::squared) {
    const Buffer<double> mean = engine.upload(grand_mean(engine));
    const auto from_mean = engine.allocate<double>(engine.rows().n);
    const auto winner = engine.zeros<std::int32_t>(1);
    engine.adopt_candidate(
        {{mean.data(), {1, 1, engine.rows().d}}, winner.data(), nullptr, from_mean.data()});
    const Array<double> radii = engine.on_host(from_mean);
    const std::int64_t outermost = best_of(rows, [&](std::int64_t row) { return radii[row]; });
    const Array<double> across = distances_to_row(engine, metric, outermost);
    const double known = across[best_of(rows, [&](std::int64_t row) { return across[row]; })];
    constexpr double for_rounding = 1 - 0x1p-30;
    const double least = for_rounding * std::sqrt(known) - std::sqrt(radii[outermost]);
    std::erase_if(rows, [&](std::int64_t row) { return std::sqrt(radii[row]) < least; });
  }
  const RowList outer{engine, std::move(rows)};
  NearestBuffers farthest{engine, 1, outer.size()};
  farthest.out.sign = -1;
  if (!run_pass(engine, "seeding", seeding_share,
                {{metric, outer.set(), outer.set()}, farthest.out})) {
    return {};
  }
  const Array<double> negated = engine.on_host(farthest.distances);
  const std::int64_t first = std::ranges::min_element(negated) - negated.begin();
  return {outer[first], outer[engine.on_host(farthest.places)[first]]};
}

/// For each of the pair, the `count` rows nearest it among those that are nearer it than the other.
std::array<RowNumbers, 2> rows_around(Engine& engine, const RowNumbers& rows,
                                      const RowNumbers& pair, std::int64_t count) {
  const Dissimilarity metric = engine.data().dissimilarity();
  const std::array distances{distances_to_row(engine, metric, pair[0]),
                             distances_to_row(engine, metric, pair[1])};
  std::array<RowNumbers, 2> sides;
  for (const std::int64_t row : rows) {
    sides[distances[1][row] < distances[0][row] ? 1 : 0].push_back(row);
  }
  for (int side = 0; side < 2; ++side) {
    RowNumbers& near = sides[side];
    if (std::ssize(near) <= count) continue;
    std::ranges::nth_element(near, near.begin() + count, {}, [&](std::int64_t row) {
      return std::pair{distances[side][row], row};
    });
    near.resize(count);
  }
  return sides;
}

}  // namespace

void seed_park_jun(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const RowList members{engine, weighted_rows(engine)};
  fill_set(engine, centers, options,
           values_of_rows(engine, central_rows(engine, members, centers.shape.k)));
}

void seed_by_density(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const std::vector<double> density = densities(engine, centers.shape.k, {.seed = options.seed});
  RowNumbers chosen;
  if (!density.empty()) {
    const RowNumbers rows = weighted_rows(engine);
    const double least = density[best_of(rows, [&](std::int64_t row) { return -density[row]; })];
    chosen.push_back(best_of(rows, [&](std::int64_t row) { return density[row]; }));
    std::vector<double> nearest(density.size(), HUGE_VAL);
    const auto promise = [&](std::int64_t row) { return (density[row] - least) * nearest[row]; };
    while (std::ssize(chosen) < centers.shape.k && !engine.must_stop(0, seeding_share)) {
      const Array<double> fresh =
          distances_to_row(engine, engine.data().dissimilarity(), chosen.back());
      std::ranges::transform(nearest, fresh, nearest.begin(), std::ranges::min);
      const std::int64_t row = best_of(rows, promise);
      chosen.push_back(
          promise(row) > 0 ? row : best_of(rows, [&](std::int64_t i) { return nearest[i]; }));
      engine.report({"seeding", std::ssize(chosen), centers.shape.k});
    }
  }
  fill_set(engine, centers, options, values_of_rows(engine, chosen));
}

void seed_far_efficient(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  const RowNumbers rows = weighted_rows(engine);
  std::vector<std::int32_t> labels(engine.rows().n, k == 1 ? 0 : no_label);
  const RowNumbers pair = k == 1 ? RowNumbers{rows[0]} : farthest_pair(engine, rows);
  if (pair.empty()) return seed_forgy(engine, centers, options);
  RowNumbers set_aside;
  if (k > 1) {
    const auto sides = rows_around(engine, rows, pair, std::max(std::ssize(rows) / (2 * k), 1L));
    for (int side = 0; side < 2; ++side) {
      for (const std::int64_t row : sides[side]) labels[row] = side;
      set_aside.insert(set_aside.end(), sides[side].begin(), sides[side].end());
    }
  }
  std::vector<double> values = values_of_rows(engine, pair);
  move_to_means(engine, cluster_means(engine, engine.upload(labels).data(), std::ssize(pair)),
                values);
  engine.upload(centers.values, values.data(), std::ssize(values));
  if (k > 2) seed_maximin(engine, centers, 2, set_aside);
}

void seed_globally(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const GlobalKMeans method{.fast = options.method == Seeding::fast_global,
                            .k = centers.shape.k,
                            .n_candidates = options.candidates};
  fill_set(engine, centers, options,
           grow_centers(engine, method, options.seed, seeding_share).partition.centers);
}

}  // namespace covey
