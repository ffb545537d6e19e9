#include "host/methods/sampled_seeding.hpp"

#include <algorithm>
#include <cmath>

#include "host/engine/excerpt.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"

namespace covey {
namespace {

std::vector<double> cluster_a_sample(Engine& engine, std::int64_t k, double fraction,
                                     std::uint64_t seed) {
  const Rows& rows = engine.data().rows();
  const auto size = static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(rows.n)));
  std::vector<std::int64_t> numbers =
      sample_evenly(rows, std::max(size, 10 * k), {seed, Purpose::seeding});
  std::vector<double> weights = weights_of(rows, numbers);
  Excerpt sample{engine, std::move(numbers), std::move(weights)};
  const KMeans method{.k = k, .n_init = 1, .max_seconds = engine.time_limit() / 2};
  return to_doubles(fit_method(sample.engine(), method, {.seed = seed}).model.centers);
}

/// `pool` holds solutions of k centres. Each starts a fit of the whole pool, and the best wins.
Array<double> refine(Engine& engine, const std::vector<double>& pool, std::int64_t k) {
  const std::int64_t d = engine.rows().d;
  const Shape shape{std::ssize(pool) / (k * d), k, d};
  const Matrix points{engine.rows().dtype, shape.centers(), d};
  for (std::int64_t i = 0; i < shape.values(); ++i) points.set(i / d, i % d, pool[i]);
  Excerpt pooled{engine, points};
  Engine& small = pooled.engine();
  const Buffer<double> values = small.upload(pool);
  const auto labels = small.allocate<std::int32_t>(shape.sets * points.rows());
  small.reserve({.shape = shape, .sums = small.sum_layout()});
  run_lloyd(small, {values.data(), shape}, labels, {.max_iter = KMeans{}.max_iter});
  return best_partition(small, {values.data(), shape}, labels, false).centers;
}

}  // namespace

void seed_random_partition(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  const Rows& rows = engine.data().rows();
  std::vector<std::int32_t> labels(rows.n);
  for (std::int64_t set = 0; set < sets; ++set) {
    const Random random{options.seed, Purpose::seeding};
    Uniforms uniforms{random, options.first_set + set, 0, 0};
    for (std::int32_t& label : labels) label = static_cast<std::int32_t>(uniforms.below(k));
    const Random dealer{random.bits(options.first_set + set, 1, 0), Purpose::seeding};
    for (std::int32_t c = 0; const std::int64_t row : sample_evenly(rows, k, dealer)) {
      labels[row] = c++;
    }
    ClusterMeans means = cluster_means(engine, engine.upload(labels).data(), k);
    // With fewer than k rows of any weight, the last clusters copy the first.
    std::vector<double> values(k * d);
    for (std::int64_t c = 1; c < k; ++c) {
      if (means.weights[c] > 0) continue;
      means.weights[c] = 1;
      std::copy_n(means.values.begin(), d, &means.values[c * d]);
    }
    move_to_means(engine, std::move(means), values);
    engine.upload(centers.at(set, 0), values.data(), k * d);
  }
}

void seed_bradley_fayyad(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  const Random seeds{options.seed, Purpose::seeding};
  for (std::int64_t set = 0; set < sets; ++set) {
    std::vector<double> pool;
    for (std::int64_t sample = 0; sample < options.subsamples; ++sample) {
      if (sample > 0 && engine.must_stop(0, 0.5)) break;
      const std::vector<double> solution = cluster_a_sample(
          engine, k, options.sample_fraction, seeds.bits(options.first_set + set, 2, sample));
      pool.insert(pool.end(), solution.begin(), solution.end());
    }
    engine.upload(centers.at(set, 0), refine(engine, pool, k).data(), k * d);
  }
}

}  // namespace covey
