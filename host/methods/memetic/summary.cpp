#include "host/methods/memetic/summary.hpp"

#include <algorithm>

#include "host/engine/checks.hpp"
#include "host/engine/excerpt.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/starts.hpp"
#include "host/methods/tiles.hpp"

namespace covey {
namespace {

/// All rows, by centres from a short fit of `count` of them.
Partition rough_partition(Engine& engine, std::int64_t count, std::int64_t k, std::uint64_t seed) {
  const Shape shape{1, k, engine.rows().d};
  const auto values = engine.allocate<double>(shape.values());
  {
    Excerpt sample{engine,
                   WeightedDraws{engine.data().rows()}.draw(count, {seed, Purpose::sample}, 0)};
    const auto found = sample.engine().allocate<double>(shape.values());
    make_starts(sample.engine(), {found.data(), shape}, Seeding::automatic, seed, 3);
    engine.upload(values.data(), sample.engine().on_host(found).data(), shape.values());
  }
  const Centers centers{values.data(), shape};
  engine.reserve({.shape = shape});
  return best_partition(engine, centers, label_rows(engine, centers), /*with_distances=*/true);
}

}  // namespace

Summary summarise(Engine& engine, std::int64_t count, std::int64_t k, std::uint64_t seed) {
  const Rows& rows = engine.data().rows();
  const Partition rough = rough_partition(engine, count, k, seed);
  std::vector<double> cluster_weights(k);
  for (std::int64_t row = 0; row < rows.n; ++row)
    cluster_weights[rough.labels[row]] += rows.weight(row);

  // Systematic sampling: a row is taken where the running total of chances passes a whole number.
  Summary summary;
  double running = Random{seed, Purpose::sample}.uniform(1, 0, 0);
  const double half = static_cast<double>(count) / 2;
  const double by_cost = rough.cost > 0 ? half / rough.cost : 0;
  const double by_cluster = half / static_cast<double>(k);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    const double weight = rows.weight(row);
    if (weight == 0) continue;
    const double chance = std::min(1.0, weight * (by_cost * rough.distances[row] +
                                                  by_cluster / cluster_weights[rough.labels[row]]));
    running += chance;
    if (running < 1) continue;
    running -= 1;
    summary.rows.push_back(row);
    summary.weights.push_back(std::min(weight / chance, max_weight));
  }
  return summary;
}

}  // namespace covey
