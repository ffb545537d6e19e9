#include "host/methods/ensembles/linkage.hpp"

#include <numeric>

#include "host/methods/ensembles/merging.hpp"
#include "kernels/steps/row_steps.hpp"

namespace covey {

Array<std::int32_t> average_linkage(Engine& engine, std::int64_t k) {
  const Rows& rows = engine.rows();
  const std::int64_t n = rows.n;
  std::vector<std::int64_t> all(n);
  std::iota(all.begin(), all.end(), 0);
  const Buffer<std::int64_t> numbers = engine.upload(all);
  const auto points = engine.allocate<double>(n * rows.d);
  const auto squared = engine.allocate<double>(n * n);
  engine.for_each(
      {steps::GatherRows{rows, numbers.data(), n, points.data()},
       steps::ExactDistances{rows, {points.data(), {1, n, rows.d}}, 0, n, squared.data()}});
  const Array<double> apart = engine.on_host(squared);
  for (double& distance : apart) distance = std::sqrt(distance);
  std::vector<double> sizes(n);
  for (std::int64_t row = 0; row < n; ++row) sizes[row] = engine.data().rows().weight(row);

  const auto nearness = [&](std::int32_t a, std::int32_t b) { return -apart[a * n + b]; };
  const auto join = [&](std::int32_t a, std::int32_t b) {
    const double share = sizes[b] / (sizes[a] + sizes[b]);
    sizes[a] += std::exchange(sizes[b], 0);
    for (std::int64_t c = 0; c < n; ++c) {
      if (sizes[c] == 0) continue;
      apart[c * n + a] = apart[a * n + c] += share * (apart[b * n + c] - apart[a * n + c]);
    }
  };
  Array<std::int32_t> labels(n);
  std::ranges::copy(merge_groups(static_cast<std::int32_t>(n), k, -HUGE_VAL, nearness, join),
                    labels.begin());
  return labels;
}

}  // namespace covey
