#include "host/methods/scores/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/tiles.hpp"
#include "kernels/steps/score_steps.hpp"

namespace covey {
namespace {

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// For each centre a, the largest value(a, b, squared distance) over the others.
template <class Value>
std::vector<double> largest_over_others(const Engine& engine, const std::vector<double>& centers,
                                        Value value) {
  const std::int64_t d = engine.rows().d;
  const std::int64_t k = std::ssize(centers) / d;
  std::vector<double> largest(k, -HUGE_VAL);
  Threads{engine.compute().threads}.for_ranges(
      k, ceil_div(65536, k * d), [&](std::int64_t begin, std::int64_t end, int) {
        for (std::int64_t a = begin; a < end; ++a) {
          for (std::int64_t b = 0; b < k; ++b) {
            const double squared = squared_distance(&centers[a * d], &centers[b * d], d);
            if (b != a) largest[a] = std::max(largest[a], value(a, b, squared));
          }
        }
      });
  return largest;
}

}  // namespace

Geometry::Geometry(Engine& engine, const Labelling& clusters, double fuzziness, const Model* fuzzy)
    : engine_(engine),
      clusters_(clusters),
      k_(clusters.count),
      d_(engine.rows().d),
      labels_(engine.allocate<std::int32_t>(engine.rows().n)),
      fuzziness_(fuzzy != nullptr ? fuzzy->fuzziness : fuzziness) {
  engine.upload(labels_.data(), clusters.labels.data(), labels_.size());
  means_ = cluster_means(engine, labels_.data(), k_);
  centers_ = engine.upload(means_.values);
  weight_ = sum_of(means_.weights);
  fuzzy_centers_ = fuzzy != nullptr ? to_doubles(fuzzy->centers) : means_.values;
  if (fuzzy != nullptr) priors_ = fuzzy->priors;
}

std::optional<double> Geometry::operator()(Score score) {
  if (score == Score::partition_entropy) return fuzzy_totals().entropy / weight_;
  if (score == Score::xie_beni) return over_separation(fuzzy_totals().spread, fuzzy_centers_);
  if (k_ < 2 || degrees_ratio() <= 0) return std::nullopt;
  switch (score) {
    case Score::calinski_harabasz:
      // The 1 is scikit-learn's.
      return within() == 0 ? 1 : sum_of(between_by_feature()) / within() * degrees_ratio();
    case Score::davies_bouldin:
      return davies_bouldin();
    case Score::ray_turi:
      return over_separation(within(), means_.values);
    default:
      return mixed_f();
  }
}

const std::vector<double>& Geometry::within_by_feature() {
  if (!within_by_feature_.empty()) return within_by_feature_;
  const ClusterMeans variances = cluster_means(engine_, labels_.data(), k_, centers_.data());
  within_by_feature_.resize(d_);
  for (std::int64_t i = 0; i < k_ * d_; ++i) {
    within_by_feature_[i % d_] += variances.weights[i / d_] * variances.values[i];
  }
  return within_by_feature_;
}

std::vector<double> Geometry::between_by_feature() const {
  std::vector<double> between(d_);
  for (std::int64_t f = 0; f < d_; ++f) {
    // Offsets from the first mean, so that a constant feature gives exactly 0.
    const auto offset = [&](std::int64_t c) {
      return means_.values[c * d_ + f] - means_.values[f];
    };
    double mean = 0;
    for (std::int64_t c = 0; c < k_; ++c) mean += means_.weights[c] / weight_ * offset(c);
    for (std::int64_t c = 0; c < k_; ++c) {
      between[f] += means_.weights[c] * (offset(c) - mean) * (offset(c) - mean);
    }
  }
  return between;
}

double Geometry::within() {
  return sum_of(within_by_feature());
}

double Geometry::degrees_ratio() const {
  const RowCounts counts{weights_of(engine_.data().rows())};
  const auto k = static_cast<double>(k_);
  return (std::round(weight_ * counts.per_weight) - k) / (k - 1);
}

std::optional<double> Geometry::mixed_f() {
  const std::vector<double> between = between_by_feature();
  double features = 0;
  double inverses = 0;
  for (std::int64_t f = 0; f < d_; ++f) {
    const double within = within_by_feature()[f];
    if (within == 0 && between[f] == 0) continue;
    ++features;
    inverses += within / between[f];
  }
  if (inverses == 0) return std::nullopt;
  return features / inverses * degrees_ratio();
}

double Geometry::davies_bouldin() {
  const Rows& rows = engine_.data().rows();
  const Centers centers{centers_.data(), {1, k_, d_}};
  engine_.reserve({.shape = centers.shape});
  const Array<double> squared = best_partition(engine_, centers, labels_, true).distances;
  std::vector<double> radii(k_);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    radii[clusters_.labels[row]] += rows.weight(row) * std::sqrt(squared[row]);
  }
  for (std::int64_t c = 0; c < k_; ++c) radii[c] /= means_.weights[c];
  // As in scikit-learn, clusters with the same mean are not compared.
  const auto likeness = [&](std::int64_t a, std::int64_t b, double apart) {
    return apart > 0 ? (radii[a] + radii[b]) / std::sqrt(apart) : 0;
  };
  return sum_of(largest_over_others(engine_, means_.values, likeness)) / static_cast<double>(k_);
}

const Geometry::FuzzyTotals& Geometry::fuzzy_totals() {
  if (fuzzy_totals_) return *fuzzy_totals_;
  const Rows& rows = engine_.data().rows();
  const Buffer<double> values = engine_.upload(fuzzy_centers_);
  const Centers centers{values.data(), {1, values.size() / d_, d_}};
  const auto spreads = engine_.allocate<double>(rows.n);
  const auto entropies = engine_.allocate<double>(rows.n);
  engine_.reserve({.shape = centers.shape});
  for_tiles(engine_, centers, engine_.upload(penalties_of(priors_, fuzziness_, centers.shape.k)),
            [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
              engine_.for_each({steps::FuzzyTerms{
                  tile, {SoftKind::fuzzy, fuzziness_}, first, spreads.data(), entropies.data()}});
            });
  const auto total = [&](const Buffer<double>& terms) {
    double sum = 0;
    for (std::int64_t row = 0; const double term : engine_.on_host(terms)) {
      sum += rows.weight(row++) * term;
    }
    return sum;
  };
  return fuzzy_totals_.emplace(FuzzyTotals{total(spreads), total(entropies)});
}

std::optional<double> Geometry::over_separation(double total,
                                                const std::vector<double>& centers) const {
  const auto nearness = [](std::int64_t, std::int64_t, double apart) { return -apart; };
  const double least = -std::ranges::max(largest_over_others(engine_, centers, nearness));
  if (least == 0 || least == HUGE_VAL) return std::nullopt;
  return total / weight_ / least;
}

}  // namespace covey
