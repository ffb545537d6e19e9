#include "host/methods/scores/gap.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/engine/excerpt.hpp"
#include "host/methods/eigenpairs.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/sampling.hpp"

namespace covey {

Gaps::Gaps(Engine& engine, std::int64_t references, std::uint64_t seed)
    : engine_(engine),
      seed_(seed),
      low_(engine.rows().d, HUGE_VAL),
      high_(engine.rows().d, -HUGE_VAL),
      log_costs_(references) {
  constexpr std::int64_t most_turned = 512;
  const std::int64_t d = engine.rows().d;
  std::vector<std::int64_t> all(engine.rows().n);
  std::iota(all.begin(), all.end(), 0);
  const FetchedRows rows = engine.fetch(std::move(all));
  std::vector<double> points(rows.size() * d);
  for (std::int64_t i = 0; i < std::ssize(points); ++i) points[i] = rows.at(i / d, i % d);
  if (d <= most_turned) turn_to_principal_axes(points, d);
  for (std::int64_t i = 0; i < std::ssize(points); ++i) {
    low_[i % d] = std::min(low_[i % d], points[i]);
    high_[i % d] = std::max(high_[i % d], points[i]);
  }
  // Only angles depend on where the box is, and float32 is coarse far from the origin.
  for (std::int64_t f = 0; f < d && !engine.data().is_angular(); ++f) {
    high_[f] -= std::exchange(low_[f], 0);
  }
}

Matrix Gaps::reference_set(std::int64_t number) const {
  const Rows& rows = engine_.rows();
  Matrix points{rows.dtype, rows.n, rows.d};
  for (std::int64_t row = 0; row < rows.n; ++row) {
    Uniforms uniforms{{seed_, Purpose::gap}, number, 0, row};
    for (std::int64_t f = 0; f < rows.d; ++f) {
      points.set(row, f, low_[f] + uniforms.next() * (high_[f] - low_[f]));
    }
  }
  return points;
}

std::vector<Gaps::Gap> Gaps::at(std::span<const std::int64_t> ks, std::span<const double> costs) {
  const Rows& rows = engine_.data().rows();
  const std::span<const double> weights = weights_of(rows);
  const Metric metric = engine_.data().is_angular() ? Metric::cosine : Metric::sqeuclidean;
  // Small sets have poor local optima, and restarts there cost little.
  const std::int64_t n_init = std::clamp<std::int64_t>(4000 / rows.n, 1, 10);
  const std::int64_t sets = std::ssize(log_costs_);
  for (std::int64_t set = 0; set < sets; ++set) {
    Excerpt reference{engine_, reference_set(set), {weights.begin(), weights.end()}, metric};
    for (std::vector<double>& logs = log_costs_[set]; logs.size() < ks.size();) {
      // Uniform rows converge slowly, and their objective hardly falls after the first iterations.
      const KMeans method{.k = ks[logs.size()],
                          .n_init = n_init,
                          .max_iter = 40,
                          .max_seconds = engine_.time_limit()};
      const std::uint64_t seed = Random{seed_, Purpose::gap}.bits(set, 1, method.k);
      const double objective = fit_method(reference.engine(), method, {.seed = seed}).objective;
      if (engine_.must_stop()) return {};
      logs.push_back(std::log(objective / engine_.data().cost(1)));
    }
    engine_.report({.stage = "gap", .done = set + 1, .total = sets});
  }

  const auto count = static_cast<double>(sets);
  std::vector<Gap> gaps;
  for (std::size_t i = 0; i < ks.size(); ++i) {
    double mean = 0;
    double variance = 0;
    for (const auto& logs : log_costs_) mean += logs[i] / count;
    for (const auto& logs : log_costs_) variance += (logs[i] - mean) * (logs[i] - mean) / count;
    gaps.push_back({mean - std::log(costs[i]), std::sqrt(variance * (1 + 1 / count))});
  }
  return gaps;
}

}  // namespace covey
