#pragma once

#include <string>

#include "host/options/sweep_config.hpp"
#include "host/run/run.hpp"

namespace covey {

struct SweepReport {
  /// The content of result.json.
  std::string json;
  /// The same for a person.
  std::string text;
  Words warnings;
  bool has_failures = false;
};

/// Does the runs that the output folder lacks, and writes the tables and the report. A run that
/// fails is recorded. An interrupt leaves the rest pending. What was finished stays, whatever is
/// thrown: ConfigError, DataError or ResourceError.
SweepReport run_sweep(const SweepConfig& config, const Config& flags, const RunHooks& hooks = {});

/// Makes the same checks, and lists the runs. It writes nothing.
SweepReport list_runs(const SweepConfig& config, const Config& flags, const RunHooks& hooks = {});

}  // namespace covey
