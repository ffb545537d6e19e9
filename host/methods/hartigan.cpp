#include "host/methods/hartigan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "covey/error.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/runners_up.hpp"

namespace covey {
namespace {

/// About how many values of rows one round copies to the host.
constexpr std::int64_t max_watched_values = 1 << 20;

/// One set on the host, as its rows move.
struct Clusters {
  double* centers;
  double* weights;
  /// Of rows that have weight.
  std::int64_t* counts;
  std::int64_t d;

  /// Moves the row if that gains more than rounding could.
  bool try_move(const double* row, double weight, std::int64_t from, std::int64_t to) const {
    const double rest = weights[from] - weight;
    const double joined = weights[to] + weight;
    if (counts[from] == 1 || rest <= 0x1p-30 * weights[from]) return false;
    double* left = centers + from * d;
    double* entered = centers + to * d;
    const double saved = squared_distance(row, left, d) * (weights[from] / rest);
    const double added = squared_distance(row, entered, d) * (weights[to] / joined);
    if (added >= (1 - 0x1p-30) * saved) return false;
    for (std::int64_t f = 0; f < d; ++f) {
      left[f] -= (row[f] - left[f]) * (weight / rest);
      entered[f] += (row[f] - entered[f]) * (weight / joined);
    }
    weights[from] = rest;
    weights[to] = joined;
    --counts[from];
    ++counts[to];
    return true;
  }
};

/// Exactly, so that the order of the rows does not matter.
void weigh_clusters(const Rows& rows, const std::int32_t* labels, std::int64_t k,
                    const Clusters& clusters) {
  std::vector<ExactSum> sums(rows.weights != nullptr ? k : 0);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) > 0) ++clusters.counts[labels[row]];
    if (!sums.empty()) sums[labels[row]].add(rows.weights[row]);
  }
  for (std::int64_t c = 0; c < k; ++c) {
    clusters.weights[c] = sums.empty() ? static_cast<double>(clusters.counts[c]) : sums[c].value();
  }
}

/// The rows that would gain by a move, and a few times as many of those that nearly would, which
/// the others' moves may tip over.
std::vector<std::int64_t> rows_to_watch(std::span<const double> rises, std::int64_t d) {
  std::int64_t gaining = 0;
  double limit = 0;
  for (const double rise : rises) {
    gaining += rise < 0 ? 1 : 0;
    limit = std::max(limit, -16 * rise);
  }
  std::vector<std::int64_t> rows;
  if (gaining == 0) return rows;
  for (std::int64_t row = 0; row < std::ssize(rises); ++row) {
    if (rises[row] <= limit) rows.push_back(row);
  }
  const std::int64_t most = std::min(16 * gaining, ceil_div(max_watched_values, d));
  if (std::ssize(rows) <= most) return rows;
  std::ranges::nth_element(rows, rows.begin() + most, {}, [&](auto row) { return rises[row]; });
  limit = rises[rows[most]];
  std::erase_if(rows, [&](auto row) { return rises[row] > limit; });
  return rows;
}

/// Goes through the watched rows, the most gainful first, until none moves between its two
/// clusters.
bool sweep(Engine& engine, std::vector<std::int64_t> numbers, const Clusters& clusters,
           const std::int32_t* labels, const std::int32_t* others, std::span<const double> rises) {
  struct Watched {
    std::int64_t place;
    std::int32_t own;
    std::int32_t other;
  };
  const FetchedRows rows = engine.fetch(std::move(numbers));
  std::vector<Watched> watched;
  watched.reserve(rows.size());
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    watched.push_back({i, labels[rows.number(i)], others[rows.number(i)]});
  }
  std::ranges::sort(watched, [&](const Watched& a, const Watched& b) {
    const auto order = rises[rows.number(a.place)] <=> rises[rows.number(b.place)];
    return (order != 0 ? order : rows.compare(a.place, b.place)) < 0;
  });
  constexpr int max_sweeps = 32;
  const std::int64_t d = clusters.d;
  std::vector<double> values(rows.size() * d);
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    for (std::int64_t f = 0; f < d; ++f) values[i * d + f] = rows.at(i, f);
  }
  for (int done = 0; done < max_sweeps; ++done) {
    if (done > 0 && engine.must_stop()) break;
    bool moved = false;
    for (Watched& row : watched) {
      if (!clusters.try_move(&values[row.place * d], rows.weight(row.place), row.own, row.other))
        continue;
      std::swap(row.own, row.other);
      moved = true;
    }
    if (!moved) return done > 0;
  }
  return true;
}

std::vector<double> costs_of(Engine& engine, const Centers& centers,
                             const Buffer<std::int32_t>& labels) {
  const auto within = engine.zeros<ExactSum>(centers.shape.centers());
  const auto sizes = engine.zeros<std::int64_t>(within.size());
  engine.measure({centers, labels.data(), nullptr, within.data(), sizes.data()});
  std::vector<ExactSum> totals(centers.shape.sets);
  for (std::int64_t c = 0; const ExactSum& sum : engine.on_host(within)) {
    totals[c++ / centers.shape.k].add(sum);
  }
  std::vector<double> costs(totals.size());
  std::ranges::transform(totals, costs.begin(), &ExactSum::value);
  return costs;
}

/// Books a round of moves and the iterations after it, which together took `fall` off the cost.
void append(LloydOutcome& outcome, LloydOutcome next, double fall) {
  next.passes.front().fall = fall;
  for (std::size_t i = 1; i < next.passes.size(); ++i) next.passes[0].fall -= next.passes[i].fall;
  outcome.iterations += next.iterations;
  outcome.converged = next.converged;
  outcome.empty_clusters = next.empty_clusters;
  outcome.passes.insert(outcome.passes.end(), next.passes.begin(), next.passes.end());
}

}  // namespace

void check_online_phase(Metric metric) {
  if (metric == Metric::sqeuclidean) return;
  throw ConfigError{
      {.place = "online_phase",
       .cause = fmt::format("it moves means, and centres under {} are none", name_of(metric)),
       .remedy = "remove it, or use --metric sqeuclidean"}};
}

std::vector<char> move_single_rows(Engine& engine, const Centers& centers,
                                   const Buffer<std::int32_t>& labels, std::vector<char> idle) {
  const auto [sets, k, d] = centers.shape;
  std::vector<char> changed(sets);
  if (k == 1) return changed;
  idle.resize(sets);
  const std::int64_t n = engine.rows().n;
  const Array<double> values = engine.download(centers.values, centers.shape.values());
  const Array<std::int32_t> own = engine.on_host(labels);
  std::vector<double> weights(sets * k);
  std::vector<std::int64_t> counts(sets * k);
  for (std::int64_t set = 0; set < sets && !engine.must_stop(); ++set) {
    if (idle[set] != 0) continue;
    const Clusters clusters{&values[set * k * d], &weights[set * k], &counts[set * k], d};
    weigh_clusters(engine.data().rows(), &own[set * n], k, clusters);
    const RunnersUp found =
        find_runners_up(engine, {clusters.centers, {1, k, d}}, labels.data() + set * n,
                        {clusters.weights, clusters.weights + k});
    const Array<double> rises = engine.on_host(found.rises);
    std::vector<std::int64_t> watched = rows_to_watch(rises, d);
    if (watched.empty() || !sweep(engine, std::move(watched), clusters, &own[set * n],
                                  engine.on_host(found.others).data(), rises)) {
      continue;
    }
    for (std::int64_t i = 0; i < k * d; ++i) {
      clusters.centers[i] = round_to(engine.rows().dtype, clusters.centers[i]);
    }
    engine.upload(centers.at(set, 0), clusters.centers, k * d);
    changed[set] = 1;
  }
  return changed;
}

std::vector<LloydOutcome> run_hartigan(Engine& engine, const Centers& centers,
                                       const Buffer<std::int32_t>& labels,
                                       const LloydOptions& given) {
  const auto [sets, k, d] = centers.shape;
  const std::int64_t max_iter = given.max_iter;
  LloydOptions options = given;
  options.max_shift = 0;
  const double first_started = engine.seconds();
  std::vector<LloydOutcome> outcomes = run_lloyd(engine, centers, labels, options);
  std::vector<double> costs = costs_of(engine, centers, labels);
  std::vector<char> idle(sets);
  // Finding the runners-up takes as long as several passes.
  for (double round_seconds = 8 * (outcomes[0].passes[0].seconds - first_started);;) {
    const double started = engine.seconds();
    const bool out_of_time = engine.must_stop(round_seconds);
    options.max_iter = max_iter;
    for (std::int64_t set = 0; set < sets; ++set) {
      LloydOutcome& outcome = outcomes[set];
      if (idle[set] != 0) continue;
      if (out_of_time || outcome.iterations >= max_iter) outcome.converged = false;
      idle[set] = outcome.converged ? 0 : 1;
      if (outcome.converged)
        options.max_iter = std::min(options.max_iter, max_iter - outcome.iterations);
    }
    const Array<double> before = engine.download(centers.values, centers.shape.values());
    const std::vector<char> changed = move_single_rows(engine, centers, labels, idle);
    if (std::ranges::count(changed, 1) == 0) {
      if (!out_of_time && engine.must_stop()) continue;
      return outcomes;
    }

    std::vector<LloydOutcome> next = run_lloyd(engine, centers, labels, options);
    const std::vector<double> reached = costs_of(engine, centers, labels);
    bool restored = false;
    for (std::int64_t set = 0; set < sets; ++set) {
      // Centres that are rounded to float32 may undo what the moves gained.
      if (changed[set] != 0 && reached[set] < costs[set]) {
        append(outcomes[set], std::move(next[set]), costs[set] - reached[set]);
        costs[set] = reached[set];
        continue;
      }
      // One that the time limit passed over has not converged.
      if (!engine.must_stop()) idle[set] = 1;
      if (changed[set] == 0 && outcomes[set].converged) continue;
      engine.upload(centers.at(set, 0), &before[set * k * d], k * d);
      restored = true;
    }
    if (restored) engine.assign({.centers = centers, .labels = labels.data()});
    round_seconds = engine.seconds() - started;
  }
}

}  // namespace covey
