#include "host/methods/metrics/metric_seeding.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/steps/metric_lloyd_steps.hpp"
#include "kernels/steps/metric_steps.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"

namespace covey {
namespace {

/// Rows that are tried as the next centre of each set, and each row's cost at the centres so far.
struct Candidates {
  Candidates(Engine& engine, const Dissimilarity& metric, const Shape& shape)
      : drawn(engine.allocate<std::int64_t>(shape.centers())),
        values(engine.allocate<double>(shape.values())),
        grouped(engine.allocate<double>(CenterGroups{.shape = shape}.size())),
        winners(engine.zeros<std::int32_t>(shape.sets)),
        nearest(engine.allocate<double>(shape.sets * engine.rows().n)),
        points{values.data(), shape},
        costs{engine.rows(), metric, {grouped.data(), shape}} {}

  void gather(Engine& engine) const {
    engine.for_each({steps::GatherRows{engine.rows(), drawn.data(), drawn.size(), values.data()},
                     steps::GroupCenters{points, costs.centers}});
  }

  steps::AdoptByMetric adopt(bool is_first) const {
    return {costs, winners.data(), is_first, nearest.data()};
  }

  Buffer<std::int64_t> drawn;
  Buffer<double> values;
  Buffer<double> grouped;
  Buffer<std::int32_t> winners;
  Buffer<double> nearest;
  Centers points;
  MetricCosts costs;
};

}  // namespace

void seed_by_cost(Engine& engine, const Centers& centers, const Dissimilarity& metric,
                  const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t trials =
      options.trials > 0 ? options.trials : 2 + static_cast<std::int64_t>(std::log(k));
  const std::int64_t parts = std::min<std::int64_t>(ceil_div(engine.rows().n, 128), 8192);
  engine.reserve({.shape = {sets, 1, d}, .candidates = trials});
  const Candidates candidates{engine, metric, {sets, trials, d}};
  const auto bits = engine.allocate<std::uint64_t>(sets * trials);
  const auto peaks = engine.allocate<double>(sets);
  const auto part_gains = engine.zeros<std::int64_t>(sets * parts * trials);
  const auto gains = engine.zeros<std::int64_t>(sets * trials);
  const Random random{options.seed, Purpose::kmeans_plus_plus};

  std::int64_t round = 0;
  const auto add_center = [&] {
    const bool first = round == 0;
    const double* const nearest = first ? nullptr : candidates.nearest.data();
    engine.for_each({steps::DrawBits{random, options.first_set, sets, round, trials, bits.data()}});
    engine.draw({sets, trials, nearest, bits.data(), peaks.data(), candidates.drawn.data()});
    candidates.gather(engine);
    if (!first) {
      engine.for_each(
          {steps::TryByMetric{candidates.costs, nearest, peaks.data(), parts, part_gains.data()},
           steps::JoinGains{candidates.points.shape, parts, part_gains.data(), gains.data()}});
    }
    engine.for_each({steps::KeepBestCandidate{candidates.points, gains.data(), centers, round,
                                              candidates.winners.data()}});
    if (++round < k) engine.for_each({candidates.adopt(first)});
  };
  const auto wait = [&] {
    engine.on_host(candidates.winners);
    return false;
  };
  if (!engine.iterate({"seeding", k, add_center, wait, /*time_share=*/0.5})) {
    seed_forgy(engine, centers, options, round);
  }
}

CategorySeeder::CategorySeeder(Engine& engine, const Dissimilarity& metric, CategorySeeding method,
                               const std::optional<MatrixView>& given, std::uint64_t seed)
    : engine_(engine),
      metric_(metric),
      method_(method),
      given_(given),
      seed_(seed),
      densities_(method == CategorySeeding::cao && !given ? engine.rows().n : 0) {}

void CategorySeeder::count(const SortedColumn& column) {
  if (densities_.empty()) return;
  const double* const weights = engine_.data().rows().weights;
  for (std::int32_t begin = 0; const std::int32_t end : column.ends) {
    const std::span rows{column.rows.begin() + std::exchange(begin, end),
                         column.rows.begin() + end};
    auto weight = static_cast<double>(rows.size());
    if (weights != nullptr) {
      ExactSum sum{};
      for (const std::int32_t row : rows) sum.add(weights[row]);
      weight = sum.value();
    }
    for (const std::int32_t row : rows) densities_[row] += weight;
  }
}

void CategorySeeder::seed(const Centers& centers, std::int64_t first_set) const {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t fixed = first_set == 0 && (given_ || method_ == CategorySeeding::cao) ? 1 : 0;
  if (fixed > 0 && given_) {
    engine_.upload(centers.values, engine_.data().prepare_centers(*given_).data(), k * d);
  } else if (fixed > 0) {
    seed_cao({centers.values, {1, k, d}});
  }
  if (sets == fixed) return;
  const Centers drawn{centers.at(fixed, 0), {sets - fixed, k, d}};
  const SeedingOptions options{.seed = seed_, .first_set = first_set + fixed};
  if (method_ == CategorySeeding::forgy) {
    seed_forgy(engine_, drawn, options);
  } else {
    seed_by_cost(engine_, drawn, metric_, options);
  }
}

void CategorySeeder::seed_cao(const Centers& centers) const {
  const Rows& rows = engine_.data().rows();
  const std::int64_t k = centers.shape.k;
  const Candidates latest{engine_, metric_, {1, 1, rows.d}};
  for (std::int64_t c = 0; c < k; ++c) {
    if (engine_.must_stop(0, 0.5)) return seed_forgy(engine_, centers, {.seed = seed_}, c);
    const Array<double> nearest = c > 0 ? engine_.on_host(latest.nearest) : Array<double>{};
    std::int64_t best = 0;
    double highest = -1;
    for (std::int64_t row = 0; row < rows.n; ++row) {
      const double merit = densities_[row] * (c > 0 ? nearest[row] : 1);
      if (merit > highest && rows.weight(row) > 0) std::tie(best, highest) = std::pair{row, merit};
    }
    engine_.upload(latest.drawn.data(), &best, 1);
    engine_.for_each({steps::GatherRows{engine_.rows(), latest.drawn.data(), 1, centers.at(0, c)}});
    engine_.report({.stage = "seeding", .done = c + 1, .total = k});
    if (c + 1 == k) break;
    latest.gather(engine_);
    engine_.for_each({latest.adopt(c == 0)});
  }
}

}  // namespace covey
