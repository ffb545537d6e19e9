#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "covey/detect.hpp"

namespace covey {

/// The rows of one kind of attack, or of one family of kinds.
struct AttackGroup {
  std::string name;
  std::int64_t rows = 0;
  std::int64_t flagged = 0;

  double rate() const { return static_cast<double>(flagged) / static_cast<double>(rows); }
};

/// What came of scoring some rows.
struct DetectionReport {
  std::int64_t rows = 0;
  std::int64_t rows_scored = 0;
  std::int64_t flagged = 0;
  /// Not set where the clusters' radii decide.
  std::optional<double> threshold;
  /// Whether the rule was learnt from the truth. Not known of a saved model.
  std::optional<bool> is_supervised;
  /// The rest needs the rows' truth.
  std::optional<DetectionRates> rates;
  /// The largest first.
  std::vector<AttackGroup> kinds;
  std::vector<AttackGroup> families;
};

}  // namespace covey
