// A config as `covey run` reads it, in which blocks may be lists.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/options/binder.hpp"
#include "host/options/config.hpp"

namespace covey {

/// The values to try for one option.
struct Axis {
  const Option* option = nullptr;
  std::vector<Given> values;
};

struct DatasetEntry {
  /// Empty for one made from the path.
  std::string name;
  std::string place;
  Config config;
  std::vector<Given> ks;
  std::optional<double> best_known;
};

struct AlgorithmEntry {
  /// Empty for the method's name.
  std::string label;
  std::string place;
  Config config;
  std::vector<Axis> grid;
};

/// No list is empty: one that the config lacks has an entry that sets nothing.
struct SweepConfig {
  /// The config file's name without its extension.
  std::string title;
  /// The blocks of one fit. In a sweep they hold what every entry starts from.
  Config shared;
  Config budget;
  std::vector<DatasetEntry> datasets;
  std::vector<AlgorithmEntry> algorithms;
  std::vector<Config> preprocess;
  std::vector<Config> compute;
  bool has_sweep_keys = false;
};

/// Throws ConfigError.
SweepConfig parse_sweep_config(const ConfigText& text);

/// Whether it is more than one fit.
bool is_sweep(const SweepConfig& config, const Config& flags);

/// The options that only a sweep takes.
struct SweepOptions {
  /// Numbers, or ranges such as 1..30.
  Words seeds;
  std::string rank_by = "common_objective";
  double success_tolerance = 1e-4;
};

SweepOptions bind_sweep(Binder& option);

/// The keys of `budget`.
const Words& budget_keys();

}  // namespace covey
