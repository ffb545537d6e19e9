#include "host/methods/categories/centroid_passes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "covey/error.hpp"
#include "host/methods/metrics/model_costs.hpp"

namespace covey {
namespace {

/// 1.1 and 1.2 give 10 and 5 only to within rounding.
int whole_power_of(double m) {
  const double power = 1 / (m - 1);
  return power <= 1024 && std::abs(power - std::round(power)) <= 1e-13 * power
             ? static_cast<int>(std::round(power))
             : 0;
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

CategoryTable::CategoryTable(Engine& engine, std::int64_t k, CategorySeeder& seeder)
    : dtype_(engine.rows().dtype), categories_{.starts = {0}}, layout_{.k = k} {
  std::vector<std::int64_t> features(engine.rows().d);
  std::iota(features.begin(), features.end(), 0);
  for_sorted_columns(
      engine, features, /*may_stop=*/false,
      [&](std::int64_t /*feature*/, const SortedColumn& column) {
        categories_.values.insert(categories_.values.end(), column.values.begin(),
                                  column.values.end());
        categories_.starts.push_back(layout_.slots = std::ssize(categories_.values));
        seeder.count(column);
        if (layout_.slots < std::numeric_limits<std::int32_t>::max()) return;
        throw DataError{{.cause = "the features have more than 2^31 categories in all",
                         .remedy = "leave out those whose values hardly repeat"}};
      });
}

Shares CategoryTable::shares_of(std::span<const double> centers) const {
  const CategorySlots slots{categories_.starts.data(), categories_.values.data(), layout_.slots};
  const std::int64_t d = std::ssize(centers) / layout_.k;
  Shares shares(layout_.set_size());
  for (std::int64_t i = 0; i < std::ssize(centers); ++i) {
    const std::int64_t slot = slots.find(i % d, centers[i]);
    if (slot < slots.count) shares[slot * layout_.stride() + i / d] = 1;
  }
  return shares;
}

Model CategoryTable::model_of(const Shares& shares, std::span<const double> fallback,
                              bool hard) const {
  const auto& [starts, values, none] = categories_;
  const std::int64_t k = layout_.k;
  const std::int64_t d = std::ssize(starts) - 1;
  Model model{.metric = Metric::matching, .centers = Matrix{dtype_, k, d}};
  for (std::int64_t i = 0; i < k * d; ++i) {
    double value = fallback.empty() ? values[starts[i % d]] : fallback[i];
    double greatest = 0;
    for (std::int64_t slot = starts[i % d]; slot < starts[i % d + 1]; ++slot) {
      const double share = shares[slot * layout_.stride() + i / d];
      if (share > greatest) std::tie(greatest, value) = std::pair{share, values[slot]};
    }
    model.centers.set(i / d, i % d, value);
  }
  if (hard) return model;
  model.centroids = {starts, values, std::vector<double>(layout_.slots * k)};
  for (std::int64_t slot = 0; slot < layout_.slots; ++slot) {
    std::copy_n(&shares[slot * layout_.stride()], k, &model.centroids.shares[slot * k]);
  }
  return model;
}

CentroidPasses::CentroidPasses(Engine& engine, const CategoryTable& table, double m,
                               std::int64_t wanted_sets)
    : engine_(engine),
      layout_(table.layout()),
      m_(m),
      starts_(engine.upload(table.categories().starts)),
      slots_(engine.allocate<std::int32_t>(engine.rows().n * engine.rows().d)) {
  constexpr std::int64_t most_words = 4 << 20;
  const Rows& rows = engine.rows();
  sums_.record_words = PullLayout{layout_.stride()}.pulls() + layout_.set_size();
  // A part's rows must add more to its record than clearing and joining it costs.
  const std::int64_t part_rows = std::max<std::int64_t>(128, 8 * layout_.slots / rows.d);
  sums_.parts = std::max<std::int64_t>(
      std::min({rows.n / part_rows, most_words / sums_.record_words, std::int64_t{4096}}), 1);
  const std::int64_t set_words = (sums_.parts + 3) * sums_.record_words;
  const std::int64_t sets = std::clamp<std::int64_t>(most_words / set_words, 1, wanted_sets);
  idle_ = engine.zeros<std::uint8_t>(sets);
  shares_ = engine.allocate<double>(sets * layout_.set_size());
  words_ = engine.allocate<double>(sets * sums_.parts * sums_.record_words);
  scratch_ = engine.allocate<double>(sets * sums_.parts * 2 * layout_.stride());
  totals_ = engine.allocate<double>(sets * sums_.record_words);
  costs_ = engine.allocate<double>(sets);
  sums_.words = words_.data();
  const Buffer<double> values = engine.upload(table.categories().values);
  engine.for_each({steps::FindSlots{
      rows, {starts_.data(), values.data(), layout_.slots}, 0, rows.n, slots_.data()}});
}

CentroidBatch CentroidPasses::start_batch(std::int64_t sets) {
  engine_.fill_bytes(idle_, 0);
  return {shares_.data(), sets, layout_.slots, layout_.k};
}

void CentroidPasses::pass(const CentroidBatch& centroids, bool pulls,
                          const Crossing& crossing) const {
  PullSums sums = sums_;
  sums.used_words = pulls ? sums.record_words : PullLayout{layout_.stride()}.pulls();
  engine_.for_each(
      {steps::PullCentroids{engine_.rows(), slots_.data(), centroids, m_, whole_power_of(m_),
                            idle(), crossing, sums, scratch_.data()},
       steps::JoinPulls{sums, centroids.sets, idle(), totals_.data(), costs_.data()}});
}

steps::MoveCentroids CentroidPasses::move(const CentroidBatch& centroids, bool hard) const {
  return {centroids, starts_.data(), engine_.rows().d, totals_.data(), sums_.record_words, idle(),
          hard};
}

PassTotals CentroidPasses::totals(std::int64_t set) const {
  const PullLayout layout{layout_.stride()};
  const Array<double> words =
      engine_.download(totals_.data() + set * sums_.record_words, layout.pulls());
  const auto by_cluster = [&](std::int64_t first) {
    return std::vector(words.begin() + first, words.begin() + first + layout_.k);
  };
  return {words[PullLayout::top], words[PullLayout::squares], by_cluster(PullLayout::within),
          by_cluster(layout.share()), by_cluster(layout.members())};
}

Shares CentroidPasses::download(const CentroidBatch& centroids, std::int64_t set) const {
  const Array<double> shares = engine_.download(centroids.at(set), centroids.set_size());
  return {shares.begin(), shares.end()};
}

PassTotals CentroidPasses::score(const Shares& shares) {
  const CentroidBatch one = start_batch(1);
  engine_.upload(one.shares, shares.data(), std::ssize(shares));
  pass(one, /*pulls=*/false);
  return totals(0);
}

Result centroid_result(Engine& engine, const Model& model, const PassTotals& totals,
                       std::vector<double> within, bool with_distances) {
  Partition partition = ModelCosts{engine, model}.partition();
  if (!with_distances) partition.distances = {};
  partition.cost = sum_of(within);
  partition.within = std::move(within);
  Result result = make_result(engine, model.algorithm, partition);
  result.model = model;
  result.m_objective = model.fuzziness;
  const double coefficient = totals.squares / sum_of(totals.share);
  result.partition_coefficient = coefficient;
  const auto k = static_cast<double>(model.centers.rows());
  if (k > 1 && result.objective > 0 && (k * coefficient - 1) / (k - 1) < 0.01) {
    result.warnings.push_back(
        fmt::format("at fuzziness {:.4g} the fit has collapsed: all memberships are nearly equal; "
                    "try --fuzziness {:.6g}",
                    model.fuzziness, 1 + (model.fuzziness - 1) / 4));
  } else {
    warn_of_empty_clusters(result, std::ranges::count(totals.members, 0));
  }
  return result;
}

}  // namespace covey
