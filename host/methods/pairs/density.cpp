#include "host/methods/pairs/density.hpp"

#include <algorithm>
#include <limits>

#include "host/methods/lloyd.hpp"
#include "host/methods/pairs/pair_pass.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/seeding.hpp"
#include "host/methods/spread.hpp"

namespace covey {
namespace {

double mean_cost_of_kmeans(Engine& engine, std::int64_t k, std::uint64_t seed) {
  const Rows& rows = engine.data().rows();
  const auto values = engine.allocate<double>(k * rows.d);
  const Centers centers{values.data(), {1, k, rows.d}};
  seed_centers(engine, centers, {.seed = seed},
               {.shape = centers.shape, .sums = engine.sum_layout(), .many_passes = true});
  const auto labels = engine.allocate<std::int32_t>(rows.n);
  run_lloyd(engine, centers, labels, {KMeans{}.max_iter, KMeans{}.tol * trimmed_variance(engine)});
  double weight = 0;
  for (std::int64_t row = 0; row < rows.n; ++row) weight += rows.weight(row);
  return best_partition(engine, centers, labels, false).cost / weight;
}

}  // namespace

std::vector<double> densities(Engine& engine, std::int64_t k, const DensityOptions& options) {
  const Rows& rows = engine.data().rows();
  const double variance = options.bandwidth > 0 ? options.bandwidth * options.bandwidth
                                                : mean_cost_of_kmeans(engine, k, options.seed) / 4;
  // With no bandwidth at all, only equal rows count.
  const double rate = std::clamp(0.5 / variance, std::numeric_limits<double>::min(),
                                 std::numeric_limits<double>::max());
  const RowList sample{engine,
                       sample_evenly(rows, options.sample, {options.seed, Purpose::density})};
  const Array<double> sums = sum_over_targets(engine, "densities", seeding_share,
                                              {.metric = {Dissimilarity::Kind::squared},
                                               .queries = {.count = rows.n},
                                               .targets = sample.set()},
                                              {}, rate);
  std::vector<double> found(sums.begin(), sums.end());
  for (std::int64_t row = 0, next = 0; row < std::ssize(found); ++row) {
    if (next < sample.size() && sample[next] == row) {
      ++next;
    } else {
      found[row] += rows.weight(row);
    }
  }
  return found;
}

}  // namespace covey
