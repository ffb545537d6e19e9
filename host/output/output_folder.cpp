#include "host/output/output_folder.hpp"

#include <glob.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>
#include <fstream>
#include <span>

#include "covey/error.hpp"
#include "host/output/json.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

std::string new_folder_name(std::string title) {
  constexpr std::size_t longest_title = 60;
  std::erase_if(title, [](unsigned char c) { return !std::isalnum(c) && c != '-' && c != '_'; });
  title = title.substr(std::min(title.size(), title.find_first_not_of('-')), longest_title);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", localtime_r(&now, &local));

  return "runs/" + title + '-' + stamp.data();
}

std::unique_ptr<Staging> claim_new_folder(const std::string& base) {
  for (int copy = 1;; ++copy) {
    const std::string name = copy == 1 ? base : base + '-' + std::to_string(copy);
    std::error_code ignored;
    if (fs::exists(name, ignored)) continue;
    try {
      return std::make_unique<Staging>(name);
    } catch (const ConfigError&) {
      continue;  // a run that began at the same moment took the name
    }
  }
}

std::unique_ptr<Staging> claim_folder(const OutputOptions& options, const std::string& title) {
  if (options.folder.empty()) return claim_new_folder(new_folder_name(title));
  std::error_code ignored;
  const fs::file_status status = fs::status(options.folder, ignored);
  if (fs::exists(status) && !fs::is_directory(status)) {
    throw ConfigError{{.place = options.folder,
                       .cause = "this is a file, but a run's output is a folder",
                       .remedy = "give --out the name of a folder"}};
  }
  return std::make_unique<Staging>(options.folder);
}

std::vector<fs::path> files_read(const std::vector<std::string>& inputs) {
  std::vector<fs::path> files;
  for (const std::string& input : inputs) {
    files.emplace_back(input == "-" ? "/dev/stdin" : input);
    glob_t found{};
    if (::glob(input.c_str(), 0, nullptr, &found) == 0) {
      for (const char* match : std::span{found.gl_pathv, found.gl_pathc}) files.emplace_back(match);
    }
    ::globfree(&found);
  }
  return files;
}

void check_not_read(const fs::path& path, const std::vector<fs::path>& inputs) {
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(path, input, ignored)) continue;
    throw ConfigError{{.place = path,
                       .cause = "this run reads the file, and its output would replace it",
                       .remedy = "give --out another folder"}};
  }
}

}  // namespace

bool is_report_page(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  std::string start(page_start.size(), ' ');
  std::ifstream{file}.read(start.data(), std::ssize(start));
  return start == page_start;
}

void check_replaceable(const fs::path& path, bool overwrite) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status) && !fs::is_symlink(status)) {
    throw ConfigError{{.place = path,
                       .cause = "it exists already and is not a plain file",
                       .remedy = "give --out another place"}};
  }
  if (!overwrite) {
    throw ConfigError{{.place = path,
                       .cause = "the file exists already",
                       .remedy = "replace it with --overwrite, or give --out another place"}};
  }
}

OutputFolder::OutputFolder(const OutputOptions& options, const Run& run)
    : staging_(claim_folder(options, run.title)), is_sweep_(run.is_sweep) {
  const fs::path& folder = staging_->folder();
  std::vector<std::string> earlier = files_listed_in(folder / result_name);
  std::error_code ignored;
  // A sweep that was killed has its journal, but no result.json yet.
  const bool holds_sweep = fs::exists(folder / journal_name, ignored);
  if (holds_sweep) earlier.emplace_back(journal_name);
  if (!earlier.empty() && is_report_page(folder / page_name)) earlier.emplace_back(page_name);
  may_replace_ = options.overwrite || (is_sweep_ && holds_sweep);
  // result.json goes last, so that it lists the old files for as long as any is left.
  replaced_ = earlier;
  replaced_.insert(replaced_.end(), run.files.begin(), run.files.end());
  std::erase(replaced_, result_name);
  if (is_sweep_) std::erase(replaced_, journal_name);
  replaced_.emplace_back(result_name);

  inputs_ = files_read(run.inputs);
  for (const std::string& name : replaced_) check_not_read(folder / name, inputs_);
  if (!may_replace_ && !earlier.empty()) {
    throw ConfigError{{.place = folder,
                       .cause = "the folder holds another run's results",
                       .remedy = "replace them with --overwrite, or give --out another folder"}};
  }
  for (const std::string& name : replaced_) check_replaceable(folder / name, may_replace_);
}

void OutputFolder::expect(const std::vector<std::string>& files,
                          const std::vector<std::string>& inputs) {
  replaced_.insert(replaced_.end() - 1, files.begin(), files.end());
  std::ranges::move(files_read(inputs), std::back_inserter(inputs_));
  for (const std::string& name : replaced_) check_not_read(staging_->folder() / name, inputs_);
  for (const std::string& name : files) check_replaceable(staging_->folder() / name, may_replace_);
}

void OutputFolder::commit(Report& report) {
  report.folder = staging_->folder();
  report.files = staging_->names();
  report.files.emplace_back(result_name);
  staging_->add(result_name, report_json(report));
  staging_->commit(replaced_);
}

std::string OutputFolder::commit_json(std::string_view object) {
  Json result = Json::parse(object);
  result["out"] = staging_->folder();
  result["files"] = staging_->names();
  if (is_sweep_) result["files"].push_back(journal_name);
  result["files"].push_back(result_name);
  result["covey"] = COVEY_VERSION;
  std::string text = json_text(result);
  staging_->add(result_name, text);
  staging_->commit(replaced_);
  return text;
}

std::string table_name(std::string_view stem, Format format) {
  return std::string{stem} + (format == Format::csv ? ".csv" : ".npy");
}

}  // namespace covey
