#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/output/output_options.hpp"
#include "host/output/report.hpp"
#include "host/output/staging.hpp"

namespace covey {

/// Throws ConfigError if there is something at `path` that may not be replaced.
void check_replaceable(const std::filesystem::path& path, bool overwrite);

/// Where one run's files go. It is made and checked before the work begins.
class OutputFolder {
 public:
  struct Run {
    /// Part of the name of a new folder under runs/.
    std::string title;
    /// The files that the run will write, result.json aside.
    std::vector<std::string> files;
    /// The paths or glob patterns that it reads, which it must not replace.
    std::vector<std::string> inputs;
  };

  OutputFolder(const OutputOptions& options, const Run& run);

  Staging& files() { return *staging_; }

  /// Lists the files in `report`, adds it as result.json, and replaces any earlier run.
  void commit(Report& report);

 private:
  std::unique_ptr<Staging> staging_;
  std::vector<std::string> replaced_;
};

/// Such as "labels.csv".
std::string table_name(std::string_view stem, Format format);

}  // namespace covey
