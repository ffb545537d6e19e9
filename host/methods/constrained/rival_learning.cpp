#include "host/methods/constrained/rival_learning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/engine/checks.hpp"
#include "host/engine/scaling.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/constrained/restarts.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/tiles.hpp"

namespace covey {
namespace {

constexpr std::int64_t most_rows_an_epoch = 4096;

/// Each row's move depends on the last one's, so this runs on the host, on a few rows.
void learn_from(const FetchedRows& rows, const RivalLearning& method, std::int64_t d,
                std::vector<double>& centers, std::vector<double>& wins) {
  std::vector<double> row(d);
  const auto move = [&](std::int64_t c, double rate) {
    for (std::int64_t f = 0; f < d; ++f) centers[c * d + f] += rate * (row[f] - centers[c * d + f]);
  };
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    for (std::int64_t f = 0; f < d; ++f) row[f] = rows.at(i, f);
    std::pair<double, std::int64_t> winner{HUGE_VAL, -1};
    auto rival = winner;
    for (std::int64_t c = 0; c < method.k; ++c) {
      const std::pair entry{wins[c] * squared_distance(row.data(), &centers[c * d], d), c};
      rival = std::min(rival, std::max(winner, entry));
      winner = std::min(winner, entry);
    }
    move(winner.second, method.learning_rate);
    if (rival.second >= 0) move(rival.second, -method.rival_rate);
    ++wins[winner.second];
  }
}

/// Each centre's share of the rows' weight.
std::vector<double> shares_of(Engine& engine, const std::vector<double>& centers, std::int64_t k) {
  const Rows& rows = engine.data().rows();
  const Buffer<double> values = engine.upload(centers);
  const Centers set{values.data(), {1, k, rows.d}};
  engine.reserve({.shape = set.shape});
  std::vector<double> shares(k);
  for (std::int64_t row = 0; const std::int32_t label : engine.on_host(label_rows(engine, set))) {
    shares[label] += rows.weight(row++);
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

std::vector<double> learn_with_rivals(Engine& engine, const RivalLearning& method,
                                      std::uint64_t seed) {
  const Rows& rows = engine.data().rows();
  std::vector<double> centers = start_of(engine, method, seed, 0);
  std::vector<double> wins(method.k, 1);
  const WeightedDraws draws{rows};
  const std::int64_t count = std::min(rows.n, most_rows_an_epoch);
  for (std::int64_t epoch = 0; epoch < method.epochs && !engine.must_stop(0, 0.8); ++epoch) {
    learn_from(engine.fetch(draws.draw(count, {seed, Purpose::rival_learning}, epoch)), method,
               rows.d, centers, wins);
    engine.report({.stage = "rival learning", .done = epoch + 1, .total = method.epochs});
  }
  const std::vector<double> shares = shares_of(engine, centers, method.k);
  const double least = std::min(method.min_share, std::ranges::max(shares));
  ClusterMeans left;
  for (std::int64_t c = 0; c < method.k; ++c) {
    if (shares[c] < least || shares[c] == 0) continue;
    left.weights.push_back(shares[c]);
    left.values.insert(left.values.end(), &centers[c * rows.d], &centers[c * rows.d] + rows.d);
  }
  centers.resize(left.values.size());
  move_to_means(engine, std::move(left), centers);
  return centers;
}

void check_options(const RivalLearning& method, const MatrixView& rows) {
  check_variant(method, rows);
  check_range("learning_rate", method.learning_rate, 0, 1);
  check_range("rival_rate", method.rival_rate, 0, 1);
  check_range("epochs", static_cast<double>(method.epochs), 0, 1e6);
  check_range("min_share", method.min_share, 0, 1);
}

JobSize job_size(const RivalLearning& method, const MatrixView& rows) {
  return job_of_passes(30, method.k, rows);
}

Result fit_method(Engine& engine, const RivalLearning& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  const std::vector<double> left = learn_with_rivals(engine, method, settings.seed);
  const std::int64_t d = engine.rows().d;
  const Matrix scaled{DType::float64, std::ssize(left) / d, d};
  std::ranges::copy(left, scaled.data<double>());
  const Matrix start = unscale(scaled, engine.data().scaling());
  const KMeans finish{.k = start.rows(), .centers = start, .max_seconds = method.max_seconds};
  Result result = fit_method(engine, finish, settings);
  result.model.algorithm = "rpcl";
  return result;
}

}  // namespace covey
