#include "host/methods/starts.hpp"

#include <algorithm>

#include "host/methods/lloyd.hpp"

namespace covey {

std::int64_t batch_sets(const Engine& engine, std::int64_t k) {
  const Rows& rows = engine.rows();
  const std::int64_t center_bytes =
      16 * (engine.sum_layout().record_words() + rows.d) + sizeof(ExactSum);
  const std::int64_t set_bytes = 16 * rows.n + k * center_bytes;
  return std::max<std::int64_t>(std::max<std::int64_t>(40 * rows.n, 32 << 20) / set_bytes, 1);
}

std::int64_t make_starts(Engine& engine, const Centers& centers, Seeding method, std::uint64_t seed,
                         std::int64_t lloyd_iterations) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t batch = std::min(sets, batch_sets(engine, k));
  const Workload workload{.shape = {batch, k, d},
                          .sums = lloyd_iterations > 0 ? engine.sum_layout() : ClusterSums{},
                          .many_passes = lloyd_iterations > 0};
  std::int64_t passes = 0;
  for (std::int64_t first = 0; first < sets; first += batch) {
    const Centers some{centers.at(first, 0), {std::min(batch, sets - first), k, d}};
    seed_centers(engine, some, {.method = method, .seed = seed, .first_set = first}, workload);
    if (lloyd_iterations == 0 || engine.must_stop(0, 0.5)) continue;
    const auto labels = engine.allocate<std::int32_t>(some.shape.sets * engine.rows().n);
    for (const LloydOutcome& outcome : run_lloyd(engine, some, labels, {lloyd_iterations})) {
      passes += std::ssize(outcome.passes);
    }
  }
  return passes;
}

}  // namespace covey
