// What `score` and `choose-k` report.
#pragma once

#include <string>
#include <vector>

#include "covey/scores.hpp"
#include "host/output/report.hpp"

namespace covey {

struct ScoreReport {
  std::int64_t rows = 0;
  /// Those that have all their features, and a label.
  std::int64_t rows_used = 0;
  std::int64_t k = 0;
  std::vector<std::string> features;
  Scores scores;
  /// The rows of the silhouette's sample, if it took one.
  std::int64_t score_sample = 0;
  double seconds = 0;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

struct ChoiceReport {
  KChoice choice;
  std::int64_t rows = 0;
  std::int64_t rows_used = 0;
  std::vector<std::string> features;
  std::uint64_t seed = 0;
  Report::Seconds seconds;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Once it is written: where, and the content of result.json.
  std::string folder;
  std::string written;
};

std::string report_json(const ScoreReport& report);
std::string report_json(const ChoiceReport& report);

/// A line for each k, with its objective and every criterion.
std::string criteria_csv(const KChoice& choice);

}  // namespace covey
