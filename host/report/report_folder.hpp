#pragma once

#include <filesystem>
#include <string>

#include "host/run/run.hpp"

namespace covey {

struct PageReport {
  std::string kind;
  std::string file;
  Words warnings;
};

/// Writes report.html into the folder of a fit, a choice of k, a sweep or a benchmark. Throws
/// DataError for any other folder, and ConfigError or ResourceError if it may not or cannot write.
PageReport run_report(const std::filesystem::path& folder, const RunHooks& hooks = {});

std::string report_json(const PageReport& report);

/// `bench`, which with `out` also leaves result.json and report.html in that folder.
BenchReport run_reported_bench(const Config& config, const RunHooks& hooks = {});

}  // namespace covey
