#include "host/methods/runners_up.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/steps/runner_up_steps.hpp"

namespace covey {

RunnersUp find_runners_up(Engine& engine, const Centers& centers, const std::int32_t* labels,
                          std::span<const double> cluster_weights) {
  const auto [sets, k, d] = centers.shape;
  CenterPanels panels{.shape = centers.shape};
  const std::int64_t padded = round_up(k, CenterPanels::width);
  std::vector<double> packed(sets * padded * (d + 1));
  for (std::int64_t set = 0; set < sets; ++set) {
    for (std::int64_t c = 0; c < padded; ++c) {
      for (std::int64_t f = 0; f < d; ++f) {
        packed[panels.place(set, c, f)] = c < k ? centers.at(set, c)[f] : HUGE_VAL;
      }
      const bool weighs = c < k && !cluster_weights.empty();
      packed[panels.place(set, c, d)] = weighs ? cluster_weights[set * k + c] : 1;
    }
  }
  const Buffer<double> values = engine.upload(packed);
  panels.values = values.data();
  const std::int64_t items = sets * engine.rows().n;
  RunnersUp found{engine.allocate<std::int32_t>(items), engine.allocate<double>(items)};
  const auto numbers = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(padded)));
  engine.for_each({steps::FindRunnersUp{engine.rows(), panels, !cluster_weights.empty(), labels,
                                        found.others.data(), found.rises.data(), numbers - 1}});
  return found;
}

std::vector<double> utilities_of(Engine& engine, const Centers& centers,
                                 const std::int32_t* labels) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t n = engine.rows().n;
  const RunnersUp found = find_runners_up(engine, centers, labels);
  const std::int64_t parts = ceil_div(n, std::max<std::int64_t>(1024, 16 * k));
  const auto by_part = engine.allocate<double>(sets * parts * k);
  engine.for_each(
      {steps::SumByCluster{centers.shape, n, parts, labels, found.rises.data(), by_part.data()}});
  const Array<double> sums = engine.on_host(by_part);
  std::vector<double> utilities(sets * k);
  for (std::int64_t part = 0; part < sets * parts; ++part) {
    for (std::int64_t c = 0; c < k; ++c) utilities[part / parts * k + c] += sums[part * k + c];
  }
  return utilities;
}

}  // namespace covey
