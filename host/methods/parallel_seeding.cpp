#include "host/methods/parallel_seeding.hpp"

#include <algorithm>
#include <cmath>

#include "host/engine/excerpt.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/partition.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"

namespace covey {
namespace {

struct Candidates {
  std::vector<std::int64_t> rows;
  /// Of the rows nearest to each.
  std::vector<double> weights;
};

Candidates draw_candidates(Engine& engine, std::int64_t k, const SeedingOptions& options,
                           std::int64_t set) {
  const std::int64_t n = engine.rows().n;
  const std::int64_t d = engine.rows().d;
  const auto wanted = std::min(
      n, static_cast<std::int64_t>(std::ceil(options.oversampling * static_cast<double>(k))));
  const auto nearest = engine.allocate<double>(n);
  const auto owners = engine.allocate<std::int32_t>(n);
  const auto labels = engine.allocate<std::int32_t>(n);
  const auto distances = engine.allocate<double>(n);
  const auto bits = engine.allocate<std::uint64_t>(wanted);
  const auto drawn = engine.allocate<std::int64_t>(wanted);
  const auto values = engine.allocate<double>(wanted * d);
  const auto within = engine.zeros<ExactSum>(wanted);
  const auto sizes = engine.zeros<std::int64_t>(wanted);
  const auto peak = engine.allocate<double>(1);
  engine.reserve({.shape = {1, wanted, d}, .candidates = 1, .many_passes = true});

  Candidates found;
  const Random random{options.seed, Purpose::kmeans_parallel};
  for (std::int64_t round = 0; round <= options.rounds || std::ssize(found.rows) < k; ++round) {
    if (round > 1 && engine.must_stop(0, 0.5)) break;
    const bool first = round == 0;
    const std::int64_t count = first ? 1 : wanted;
    engine.for_each({steps::DrawBits{random, set, 1, round, count, bits.data()}});
    engine.draw(
        {1, count, first ? nullptr : nearest.data(), bits.data(), peak.data(), drawn.data()});
    const Array<std::int64_t> picks = engine.download(drawn.data(), count);
    if (picks[0] < 0) break;  // every row lies on a candidate
    std::ranges::sort(picks);
    const std::int64_t distinct = std::ranges::unique(picks).begin() - picks.begin();
    // Repeats never win a tie, and keep every round the same shape.
    std::fill(picks.begin() + distinct, picks.end(), picks[0]);
    engine.upload(drawn.data(), picks.data(), count);

    const Centers added{values.data(), {1, count, d}};
    engine.for_each({steps::GatherRows{engine.rows(), drawn.data(), count, values.data()}});
    if (first) {
      engine.fill_bytes(owners, 0);
    } else {
      engine.assign({.centers = added, .labels = labels.data()});
    }
    engine.measure({added, first ? owners.data() : labels.data(),
                    first ? nearest.data() : distances.data(), within.data(), sizes.data()});
    if (!first) {
      engine.for_each({steps::KeepNearer{n, labels.data(), distances.data(),
                                         static_cast<std::int32_t>(found.rows.size()),
                                         owners.data(), nearest.data()}});
    }
    found.rows.insert(found.rows.end(), picks.begin(), picks.begin() + distinct);
    engine.report(
        {.stage = "seeding", .done = std::min(round, options.rounds), .total = options.rounds});
  }
  found.weights.resize(found.rows.size());
  for (std::int64_t row = 0; const std::int32_t owner : engine.on_host(owners)) {
    found.weights[owner] += engine.data().rows().weight(row++);
  }
  // As shares, they stay within the limits on weights.
  const double heaviest = std::ranges::max(found.weights);
  for (double& weight : found.weights) weight /= heaviest;
  return found;
}

}  // namespace

void seed_in_parallel(Engine& engine, const Centers& centers, const SeedingOptions& options) {
  const auto [sets, k, d] = centers.shape;
  for (std::int64_t set = 0; set < sets; ++set) {
    Candidates candidates = draw_candidates(engine, k, options, options.first_set + set);
    Excerpt few{engine, std::move(candidates.rows), std::move(candidates.weights)};
    // Where the candidates are few beside the rows, more trials and restarts cost little.
    const std::int64_t rows_each = engine.rows().n / k;
    const std::int64_t restarts = std::clamp<std::int64_t>(rows_each / 600, 1, 5);
    const std::int64_t trials =
        std::clamp<std::int64_t>(rows_each / 20, options.trials, max_candidates);
    const KMeans reduce{.k = k,
                        .init = Seeding::kmeans_plus_plus,
                        .n_init = restarts,
                        .n_trials = trials,
                        .max_iter = 10,
                        .tol = 0,
                        .max_seconds = engine.time_limit() / 2};
    const Random seeds{options.seed, Purpose::restart};
    const Matrix seeded =
        fit_method(few.engine(), reduce, {.seed = seeds.bits(options.first_set + set, 1, 0)})
            .centers;
    engine.upload(centers.at(set, 0), to_doubles(seeded).data(), k * d);
  }
}

}  // namespace covey
