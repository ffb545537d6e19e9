// From the lists of a config to every combination of them. No data is read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "covey/population.hpp"
#include "host/options/sweep_config.hpp"
#include "host/output/output_options.hpp"

namespace covey {

/// All that a run is, but for its seed.
struct Case {
  Config config;
  std::string dataset;
  /// The label, or else the method's name.
  std::string algorithm;
  std::string method;
  /// What is to be clustered: the data set, with its preprocessing and k where those vary.
  std::string problem;
  /// What is compared: the algorithm, with the settings that tell it from others of its name.
  std::string contender;
  /// The value of each of SweepPlan::columns. It is unset where the method does not take it.
  std::vector<Value> settings;
  std::optional<double> best_known;
};

struct SweepPlan {
  std::string title;
  /// Those of one data set, and within it those of one problem, lie together.
  std::vector<Case> cases;
  std::vector<std::uint64_t> seeds;
  /// k, and the options that vary.
  std::vector<const Option*> columns;
  /// What the common objective is.
  FitnessOptions yardstick;
  std::string rank_by;
  double success_tolerance = 0;
  /// 0 if there is no such budget.
  std::int64_t max_evaluations = 0;
  OutputOptions output;
  /// The paths and patterns that it reads.
  Words inputs;
  Words warnings;

  /// Runs are numbered case by case.
  std::size_t runs() const { return cases.size() * seeds.size(); }
  bool varies(std::string_view option) const;
};

/// Checks every case. Throws ConfigError.
SweepPlan plan_sweep(const SweepConfig& config, const Config& flags);

}  // namespace covey
