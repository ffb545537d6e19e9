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

inline constexpr const char* result_name = "result.json";
inline constexpr const char* journal_name = "sweep.journal";
inline constexpr const char* page_name = "report.html";

/// How a report.html begins, which tells it from a user's own file of that name.
inline constexpr std::string_view page_start =
    "<!doctype html>\n<html lang=\"en\" data-generator=\"covey\">";

bool is_report_page(const std::filesystem::path& file);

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
    /// Whether it goes on with any sweep that the folder holds.
    bool is_sweep = false;
  };

  OutputFolder(const OutputOptions& options, const Run& run);

  /// For files and inputs that are known only once the data is read. It checks as the constructor
  /// does.
  void expect(const std::vector<std::string>& files, const std::vector<std::string>& inputs = {});

  Staging& files() { return *staging_; }

  /// Lists the files in `report`, adds it as result.json, and replaces any earlier run.
  void commit(Report& report);

  /// The same for any other result, given as a JSON object. Returns the text of result.json.
  std::string commit_json(std::string_view object);

 private:
  std::unique_ptr<Staging> staging_;
  std::vector<std::string> replaced_;
  bool is_sweep_;
  bool may_replace_ = false;
  std::vector<std::filesystem::path> inputs_;
};

/// Such as "labels.csv".
std::string table_name(std::string_view stem, Format format);

}  // namespace covey
