#include "host/report/traits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/engine/statistics.hpp"
#include "host/report/projection.hpp"

namespace covey {
namespace {

class TraitFinder {
 public:
  TraitFinder(const Clustering& fit, std::span<const std::int64_t> clusters)
      : fit_(fit), clusters_(clusters), places_(fit.k(), clusters.size()) {
    for (std::size_t place = 0; place < clusters.size(); ++place) places_[clusters[place]] = place;
  }

  std::vector<Trait> all(const Threads& threads) && {
    const Dataset& data = fit_.data;
    const auto moments = column_moments(data.matrix, data.weights, threads);
    const Matrix means = cluster_means(data.matrix, data.weights, fit_.labels, fit_.k(), threads);
    std::int64_t f = 0;
    for (const SchemaColumn& column : data.schema.columns) {
      if (column.indexed) {
        add_levels(column.name, column.levels,
                   [&](std::int64_t row) { return data.matrix(row, f); });
        ++f;
        continue;
      }
      for (const std::int64_t end = f + column.width(); f < end; ++f) {
        Trait trait{data.features[f], !column.levels.empty(), moments[f].mean,
                    moments[f].deviation};
        for (const std::int64_t cluster : clusters_) trait.means.push_back(means(cluster, f));
        add(std::move(trait));
      }
    }
    std::vector<CategoryColumn> beside = data.categories;
    if (data.truth) beside.push_back(*data.truth);
    for (const CategoryColumn& column : beside) {
      if (std::ranges::count(data.schema.columns, column.name, &SchemaColumn::name) > 0) continue;
      add_levels(column.name, column.levels, [&](std::int64_t row) { return column.codes[row]; });
    }
    return std::move(traits_);
  }

 private:
  void add(Trait trait) {
    if (trait.deviation > 0) traits_.push_back(std::move(trait));
  }

  template <class Code>
  void add_levels(const std::string& name, const std::vector<std::string>& levels, Code code_of) {
    if (std::ssize(levels) > most_levels_drawn) return;
    // The last place is for all other clusters.
    const std::size_t places = clusters_.size() + 1;
    std::vector<std::vector<double>> weights(levels.size(), std::vector<double>(places));
    std::vector<double> totals(places);
    for (std::int64_t row = 0; row < fit_.data.matrix.rows; ++row) {
      const auto code = static_cast<std::int64_t>(code_of(row));
      if (code < 0 || code >= std::ssize(levels)) continue;
      const double weight = fit_.data.weights.empty() ? 1 : fit_.data.weights[row];
      weights[code][places_[fit_.labels[row]]] += weight;
      totals[places_[fit_.labels[row]]] += weight;
    }
    const double total = std::reduce(totals.begin(), totals.end());
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const double share = std::reduce(weights[level].begin(), weights[level].end()) / total;
      Trait trait{name + '=' + (levels[level].empty() ? "(missing)" : levels[level]), true, share,
                  std::sqrt(share * (1 - share))};
      for (std::size_t place = 0; place < clusters_.size(); ++place) {
        trait.means.push_back(weights[level][place] / totals[place]);
      }
      add(std::move(trait));
    }
  }

  const Clustering& fit_;
  std::span<const std::int64_t> clusters_;
  std::vector<std::size_t> places_;
  std::vector<Trait> traits_;
};

}  // namespace

std::vector<Trait> telling_traits(const Clustering& fit, std::span<const std::int64_t> clusters,
                                  std::size_t limit, const Threads& threads) {
  std::vector<Trait> traits = TraitFinder{fit, clusters}.all(threads);
  if (traits.size() <= limit) return traits;
  // The clusters take turns to pick.
  std::vector<bool> is_picked(traits.size());
  for (std::size_t turn = 0; turn < limit; ++turn) {
    std::size_t best = 0;
    double most = -1;
    for (std::size_t i = 0; i < traits.size(); ++i) {
      const Trait& trait = traits[i];
      const double gap =
          std::abs(trait.means[turn % clusters.size()] - trait.mean) / trait.deviation;
      if (is_picked[i] || !(gap > most)) continue;
      best = i;
      most = gap;
    }
    if (most >= 0) is_picked[best] = true;
  }
  std::vector<Trait> picked;
  for (std::size_t i = 0; i < traits.size(); ++i) {
    if (is_picked[i]) picked.push_back(std::move(traits[i]));
  }
  return picked;
}

}  // namespace covey
