#include "host/methods/seeding.hpp"

#include <cmath>
#include <unordered_map>

#include "host/methods/common_options.hpp"
#include "host/methods/maximin.hpp"
#include "host/methods/pairs/seedings.hpp"
#include "host/methods/parallel_seeding.hpp"
#include "host/methods/sampled_seeding.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"

namespace covey {

void seed_forgy(Engine& engine, const Centers& centers, const SeedingOptions& options,
                std::int64_t first_center) {
  const Rows& rows = engine.data().rows();
  std::vector<std::int32_t> eligible;
  for (std::int32_t row = 0; rows.weights != nullptr && row < rows.n; ++row) {
    if (rows.weights[row] > 0) eligible.push_back(row);
  }
  const std::int64_t count = rows.weights != nullptr ? std::ssize(eligible) : rows.n;

  const Random random{options.seed, Purpose::forgy};
  const auto [sets, k, d] = centers.shape;
  std::vector<std::int64_t> chosen(sets * k, -1);
  for (std::int64_t set = 0; set < sets; ++set) {
    // A Fisher-Yates shuffle that stores only the places it has changed.
    std::unordered_map<std::int64_t, std::int64_t> shuffled;
    const auto at = [&](std::int64_t place) -> std::int64_t& {
      return shuffled.try_emplace(place, place).first->second;
    };
    for (std::int64_t c = 0; c < k; ++c) {
      if (c < count) {
        std::swap(at(c), at(c + pick_below(random.bits(options.first_set + set, 0, c), count - c)));
      }
      const std::int64_t pick = at(c % count);
      if (c >= first_center) chosen[set * k + c] = eligible.empty() ? pick : eligible[pick];
    }
  }
  const Buffer<std::int64_t> numbers = engine.upload(chosen);
  engine.for_each({steps::GatherRows{engine.rows(), numbers.data(), sets * k, centers.values}});
}

namespace {

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few rows drawn
/// in proportion to their cost so far. Once no row has any cost, the last candidates stand.
void seed_kmeans_plus_plus(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t trials = options.trials;
  const std::int64_t n = engine.rows().n;
  const auto nearest = engine.allocate<double>(sets * n);
  const auto closer = engine.allocate<std::uint32_t>(sets * n);
  const auto bits = engine.allocate<std::uint64_t>(sets * trials);
  const auto drawn = engine.allocate<std::int64_t>(sets * trials);
  const auto gains = engine.zeros<std::int64_t>(sets * trials);
  const auto peaks = engine.allocate<double>(sets);
  const auto winners = engine.allocate<std::int32_t>(sets);
  const auto candidate_values = engine.allocate<double>(sets * trials * d);
  const Centers candidates{candidate_values.data(), {sets, trials, d}};
  const Random random{options.seed, Purpose::kmeans_plus_plus};

  std::int64_t round = 0;
  const auto add_center = [&] {
    // The first centre is drawn by weight alone, and wins with a gain of zero.
    const bool first = round == 0;
    engine.for_each({steps::DrawBits{random, options.first_set, sets, round, trials, bits.data()}});
    engine.draw({.sets = sets,
                 .count = trials,
                 .nearest = first ? nullptr : nearest.data(),
                 .bits = bits.data(),
                 .peaks = peaks.data(),
                 .drawn = drawn.data()});
    engine.for_each(
        {steps::GatherRows{engine.rows(), drawn.data(), drawn.size(), candidates.values}});
    if (!first) {
      engine.try_candidates(
          {candidates, nearest.data(), peaks.data(), closer.data(), gains.data()});
    }
    engine.for_each(
        {steps::KeepBestCandidate{candidates, gains.data(), centers, round, winners.data()}});
    if (++round == k) return;
    engine.adopt_candidate(
        {candidates, winners.data(), first ? nullptr : closer.data(), nearest.data()});
  };
  const auto wait = [&] {
    engine.on_host(winners);
    return false;
  };
  if (!engine.iterate({"seeding", k, add_center, wait, /*time_share=*/0.5})) {
    seed_forgy(engine, centers, options, round);
  }
}

/// k-means|| costs about a dozen passes of k centres, and k-means++ one pass for each centre. In
/// many dimensions the seeds of k-means|| are the worse, so there it must save more.
Seeding seeding_for(const Rows& rows, std::int64_t k) {
  const bool pays = k >= (rows.d <= 32 ? 48 : 1024) && rows.n >= 40 * k && rows.n >= 50'000;
  return pays ? Seeding::kmeans_parallel : Seeding::kmeans_plus_plus;
}

void seed_one_set(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  switch (options.method) {
    case Seeding::maximin:
      return seed_maximin(engine, centers);
    case Seeding::far_efficient:
      return seed_far_efficient(engine, centers, options);
    case Seeding::park_jun:
      return seed_park_jun(engine, centers, options);
    case Seeding::density:
      return seed_by_density(engine, centers, options);
    default:
      return seed_globally(engine, centers, options);
  }
}

}  // namespace

void seed_centers(Engine& engine, const Centers& centers, SeedingOptions options, Workload next) {
  const auto [sets, k, d] = centers.shape;
  if (repeats(options.method)) {
    const std::int64_t own = options.first_set == 0 ? 1 : 0;
    if (own == 1) seed_one_set(engine, {centers.values, {1, k, d}}, options);
    options.method = Seeding::automatic;
    options.first_set += own;
    if (sets > own) seed_centers(engine, {centers.at(own, 0), {sets - own, k, d}}, options, next);
    engine.reserve(next);
    return;
  }
  if (options.method == Seeding::automatic) options.method = seeding_for(engine.rows(), k);
  if (options.trials == 0) options.trials = 2 + static_cast<std::int64_t>(std::log(k));
  if (options.method == Seeding::kmeans_plus_plus) {
    next.candidates = options.trials;
    next.many_passes = true;
    engine.reserve(next);
    seed_kmeans_plus_plus(engine, centers, options);
    return;
  }
  if (options.method == Seeding::forgy) {
    seed_forgy(engine, centers, options);
  } else if (options.method == Seeding::random_partition) {
    seed_random_partition(engine, centers, options);
  } else if (options.method == Seeding::bradley_fayyad) {
    seed_bradley_fayyad(engine, centers, options);
  } else {
    seed_in_parallel(engine, centers, options);
  }
  engine.reserve(next);
}

}  // namespace covey
