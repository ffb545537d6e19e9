// Anomaly detection with the clusters of any fit. Everything here may throw ConfigError, DataError
// or ResourceError.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "covey/result.hpp"

namespace covey {

/// What a row is measured against.
enum class Labeling : std::uint8_t {
  /// The nearest training rows, each taken at its centre, as many as are not `normal_fraction`.
  nearby,
  /// The nearest of the largest clusters that together hold `normal_fraction` of the rows.
  size,
  /// The nearest cluster in which normal rows outweigh attacks. It needs the truth.
  majority,
};

/// What a row is known to be.
enum class Truth : std::int8_t { unknown = -1, normal = 0, attack = 1 };

struct DetectOptions {
  Labeling labeling = Labeling::nearby;
  double normal_fraction = 0.95;
  /// The most of the training rows that are flagged; for `majority`, of the normal ones.
  double false_alarm_rate = 0.03;
  /// Above 0, it replaces that rate: a row is flagged if its cluster is not normal, or if it lies
  /// beyond this quantile of the cluster's distances. Not for `nearby`.
  double radius_quantile = 0;
};

/// Turns distances to a model's centres into scores and flags.
struct AlarmRule {
  /// A row's score is its mean distance to the nearest centres, by these weights, up to a total
  /// weight of 1.
  std::vector<double> weights;
  /// A higher score is flagged, unless there are `radii`.
  double threshold = 0;
  /// Empty, or by cluster the distance beyond which its rows are flagged: -1 flags them all.
  std::vector<double> radii;
};

/// One element for each row.
struct Alarms {
  Array<double> scores;
  Array<std::uint8_t> flags;
  Array<std::int32_t> labels;
};

/// Learns a rule from the rows that `model` was fitted to. Of `settings`, it takes the weights and
/// `compute`. Only Labeling::majority reads `truth`.
AlarmRule fit_alarm_rule(const Model& model, const MatrixView& rows,
                         const DetectOptions& options = {}, const Settings& settings = {},
                         std::span<const Truth> truth = {});

Alarms detect(const Model& model, const AlarmRule& rule, const MatrixView& rows,
              const Compute& compute = {});

struct RocPoint {
  /// Rows of at least this score are flagged.
  double score = 0;
  double false_alarm_rate = 0;
  double detection_rate = 0;
};

struct DetectionRates {
  std::int64_t attacks = 0;
  std::int64_t normal_rows = 0;
  /// The shares of those two that are flagged, unless there are none.
  std::optional<double> detection_rate;
  std::optional<double> false_alarm_rate;
  /// The corners of the curve, and the area under it, where there are rows of both sorts.
  std::vector<RocPoint> roc;
  std::optional<double> auc;
};

DetectionRates rate_alarms(const Alarms& alarms, std::span<const Truth> truth);

}  // namespace covey
