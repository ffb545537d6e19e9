#include "covey/detect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "covey/covey.hpp"
#include "host/api/sparse_support.hpp"
#include "host/engine/checks.hpp"

namespace covey {
namespace {

/// A value and its weight.
using Weighted = std::pair<double, double>;

/// The least value above which lies at most `share` of the weight, or -1 if there is no weight.
double value_below_top(std::vector<Weighted> values, double share) {
  std::erase_if(values, [](const Weighted& value) { return value.second == 0; });
  std::ranges::sort(values, std::greater{});
  double total = 0;
  for (const auto& [value, weight] : values) total += weight;
  double above = 0;
  for (const auto& [value, weight] : values) {
    above += weight;
    if (above > share * total) return value;
  }
  return values.empty() ? -1 : values.back().first;
}

void check_truth(std::span<const Truth> truth, std::int64_t rows) {
  if (std::ssize(truth) == rows) return;
  throw DataError{{.place = "the truth",
                   .cause = fmt::format("it has {} values for {} rows", truth.size(), rows),
                   .remedy = "give one for each row"}};
}

/// 1 for the heaviest clusters that together hold `fraction` of the weight, and 0 for the others.
std::vector<double> largest_clusters(const std::vector<double>& masses, double fraction) {
  std::vector<std::size_t> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t c) { return masses[c]; });
  const double wanted = fraction * std::accumulate(masses.begin(), masses.end(), 0.0);
  std::vector<double> are_normal(masses.size());
  double held = 0;
  for (const std::size_t c : order) {
    are_normal[c] = masses[c] > 0 ? 1 : 0;
    held += masses[c];
    if (held >= wanted) break;
  }
  return are_normal;
}

/// `masses` are the clusters' weights; for Labeling::majority, with those of attacks negative.
std::vector<double> center_weights(std::vector<double> masses, const DetectOptions& options) {
  if (options.labeling == Labeling::size) return largest_clusters(masses, options.normal_fraction);
  const double reach =
      (1 - options.normal_fraction) * std::accumulate(masses.begin(), masses.end(), 0.0);
  const bool is_graded = options.labeling == Labeling::nearby;
  for (double& mass : masses) mass = mass <= 0 ? 0 : is_graded && mass < reach ? mass / reach : 1;
  if (std::ranges::max(masses) > 0) return masses;
  throw DataError{{.place = "labeling",
                   .cause = "normal rows are the majority of no cluster",
                   .remedy = "check the value that stands for normal, or raise k"}};
}

/// How many of a row's nearest centres are sure to weigh 1.
std::int64_t centers_needed(std::vector<double> weights) {
  std::ranges::sort(weights);
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  return std::min(std::ranges::lower_bound(weights, 1.0) - weights.begin() + 1,
                  std::ssize(weights));
}

double score_of(const AlarmRule& rule, std::span<const std::int32_t> nearest,
                std::span<const double> distances) {
  double score = 0;
  double lacking = 1;
  for (std::size_t rank = 0; rank < nearest.size() && lacking > 0; ++rank) {
    const double weight = std::min(rule.weights[nearest[rank]], lacking);
    score += weight * distances[rank];
    lacking -= weight;
  }
  return score;
}

MatrixView some_rows(MatrixView rows, std::int64_t first, std::int64_t most) {
  rows.data = static_cast<const char*>(rows.data) + (first * rows.row_stride * size_of(rows.dtype));
  rows.rows = std::min(most, rows.rows - first);
  return rows;
}

}  // namespace

AlarmRule fit_alarm_rule(const Model& model, const MatrixView& rows, const DetectOptions& options,
                         const Settings& settings, std::span<const Truth> truth) {
  check_range("normal_fraction", options.normal_fraction, 0, 1);
  check_range("false_alarm_rate", options.false_alarm_rate, 0, 1);
  check_range("radius_quantile", options.radius_quantile, 0, 1);
  if (options.radius_quantile > 0 && options.labeling == Labeling::nearby) {
    throw ConfigError{{.place = "radius_quantile",
                       .cause = "it needs clusters that are either normal or not",
                       .remedy = "set labeling to size or majority, or remove it"}};
  }
  check_weights(settings.weights, rows.rows);
  const bool is_supervised = options.labeling == Labeling::majority;
  if (is_supervised) check_truth(truth, rows.rows);
  const auto weight_as = [&](Truth wanted, std::int64_t row) {
    if (wanted != (is_supervised ? truth[row] : Truth::normal)) return 0.0;
    return settings.weights.empty() ? 1 : settings.weights[row];
  };

  const Prediction nearest = predict(model, rows, 1, settings.compute);
  std::vector<double> masses(model.centers.rows());
  for (std::int64_t row = 0; row < rows.rows; ++row) {
    masses[nearest.labels[row]] += weight_as(Truth::normal, row) - weight_as(Truth::attack, row);
  }
  AlarmRule rule{.weights = center_weights(masses, options)};
  if (options.radius_quantile > 0) {
    std::vector<std::vector<Weighted>> by_cluster(masses.size());
    for (std::int64_t row = 0; row < rows.rows; ++row) {
      const std::int32_t c = nearest.labels[row];
      if (rule.weights[c] > 0)
        by_cluster[c].emplace_back(nearest.distances[row], weight_as(Truth::normal, row));
    }
    for (std::vector<Weighted>& distances : by_cluster) {
      rule.radii.push_back(value_below_top(std::move(distances), 1 - options.radius_quantile));
    }
    return rule;
  }
  const Array<double> scores = detect(model, rule, rows, settings.compute).scores;
  std::vector<Weighted> weighted(rows.rows);
  for (std::int64_t row = 0; row < rows.rows; ++row) {
    weighted[row] = {scores[row], weight_as(Truth::normal, row)};
  }
  rule.threshold = value_below_top(std::move(weighted), options.false_alarm_rate);
  return rule;
}

Alarms detect(const Model& model, const AlarmRule& rule, const MatrixView& rows,
              const Compute& compute) {
  check_rows(rows, model);
  const std::int64_t k = model.centers.rows();
  if (k == 0 || std::ssize(rule.weights) != k ||
      (!rule.radii.empty() && std::ssize(rule.radii) != k)) {
    throw ConfigError{{.cause = "the alarm rule is not one for this model's clusters",
                       .remedy = "give the model that fit_alarm_rule was given"}};
  }
  const std::int64_t top = centers_needed(rule.weights);
  // A view of sparse rows cannot start in their middle.
  const std::int64_t block_rows = rows.is_sparse() ? rows.rows : 1 + ((1 << 21) / top);
  // So that a message numbers the row among all.
  if (rows.rows > block_rows) check_values(rows);
  Alarms alarms{Array<double>(rows.rows), Array<std::uint8_t>(rows.rows),
                Array<std::int32_t>(rows.rows)};
  for (std::int64_t first = 0; first < rows.rows; first += block_rows) {
    const Prediction found = predict(model, some_rows(rows, first, block_rows), top, compute);
    for (std::int64_t at = 0, row = first; at < std::ssize(found.labels); at += top, ++row) {
      const std::int32_t label = alarms.labels[row] = found.labels[at];
      alarms.scores[row] = score_of(rule, std::span{found.labels}.subspan(at, top),
                                    std::span{found.distances}.subspan(at, top));
      const bool is_flagged = rule.radii.empty() ? alarms.scores[row] > rule.threshold
                                                 : found.distances[at] > rule.radii[label];
      alarms.flags[row] = is_flagged ? 1 : 0;
    }
  }
  return alarms;
}

DetectionRates rate_alarms(const Alarms& alarms, std::span<const Truth> truth) {
  check_truth(truth, std::ssize(alarms.scores));
  DetectionRates rates{.attacks = std::ranges::count(truth, Truth::attack),
                       .normal_rows = std::ranges::count(truth, Truth::normal)};
  const auto attacks = static_cast<double>(rates.attacks);
  const auto normal_rows = static_cast<double>(rates.normal_rows);
  std::vector<std::pair<double, Truth>> ranked;
  double detected = 0;
  double false_alarms = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    if (truth[row] == Truth::unknown) continue;
    ranked.emplace_back(alarms.scores[row], truth[row]);
    (truth[row] == Truth::attack ? detected : false_alarms) += alarms.flags[row];
  }
  if (attacks > 0) rates.detection_rate = detected / attacks;
  if (normal_rows > 0) rates.false_alarm_rate = false_alarms / normal_rows;
  if (attacks == 0 || normal_rows == 0) return rates;

  std::ranges::sort(ranked, std::greater{});
  std::vector<RocPoint>& roc = rates.roc = {{.score = std::numeric_limits<double>::infinity()}};
  double area = 0;
  detected = false_alarms = 0;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    ++(ranked[i].second == Truth::attack ? detected : false_alarms);
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    const RocPoint next{ranked[i].first, false_alarms / normal_rows, detected / attacks};
    const RocPoint last = roc.back();
    area += (next.false_alarm_rate - last.false_alarm_rate) *
            (next.detection_rate + last.detection_rate) / 2;
    if (roc.size() > 1 && (roc.end()[-2].false_alarm_rate == next.false_alarm_rate ||
                           roc.end()[-2].detection_rate == next.detection_rate)) {
      roc.pop_back();
    }
    roc.push_back(next);
  }
  rates.auc = area;
  return rates;
}

}  // namespace covey
