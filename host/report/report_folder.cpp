#include "host/report/report_folder.hpp"

#include <algorithm>
#include <fstream>

#include "host/options/plans.hpp"
#include "host/output/output_folder.hpp"
#include "host/report/fit_figures.hpp"
#include "host/report/report_page.hpp"
#include "host/run/bench.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_unusable(const fs::path& place, std::string cause) {
  throw DataError{
      {place, std::move(cause), "name the output folder of fit, run, choose-k or bench --out"}};
}

/// Copying and printing recurse, so they must not meet a file that nests without end.
bool is_shallow(const Json& json, int levels = 16) {
  const auto fits = [&](const Json& inner) { return is_shallow(inner, levels - 1); };
  return !json.is_structured() || (levels > 0 && std::all_of(json.begin(), json.end(), fits));
}

Json read_json(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) throw_unusable(file, "there is no such file");
  Json json = Json::parse(std::ifstream{file}, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object() || !is_shallow(json)) throw_unusable(file, "covey did not write this file");
  return json;
}

std::string kind_of(const Json& result, const fs::path& folder) {
  if (!result.contains("covey"))
    throw_unusable(folder / result_name, "covey did not write this file");
  if (result.contains("kind")) return result["kind"];
  if (result.value("command", "") == "choose-k") return "choice";
  if (result.contains("objective")) return "fit";
  throw_unusable(folder, "its results have nothing to draw");
}

Json figures_of(const Json& result, const fs::path& folder, PageReport& report) {
  if (report.kind == "fit") return fit_figures(folder, result, report.warnings);
  if (report.kind == "choice" || report.kind == "bench") return result;
  if (report.kind != "sweep") throw_unusable(folder, "its results have nothing to draw");
  Json figures = read_json(folder / sweep_figures_name);
  if (figures.at("version") == sweep_figures_version) return figures;
  throw DataError{{folder / sweep_figures_name, "a later covey wrote it", "upgrade covey"}};
}

}  // namespace

PageReport run_report(const fs::path& folder, const RunHooks& hooks) {
  if (const auto why_not = why_no_reports()) throw ResourceError{*why_not};
  std::error_code ignored;
  if (fs::exists(folder / journal_name, ignored) && !fs::exists(folder / result_name, ignored)) {
    throw DataError{{folder, "the sweep has not ended", "wait for it, or run its config again"}};
  }
  const Json result = read_json(folder / result_name);
  PageReport report{.file = folder / page_name};
  Staging staging{folder};
  if (fs::exists(fs::symlink_status(report.file, ignored)) && !is_report_page(report.file)) {
    throw ConfigError{{report.file, "the file exists, and covey did not write it", "move it away"}};
  }
  hooks.report({.stage = "drawing"});
  try {
    report.kind = kind_of(result, folder);
    staging.add(page_name, report_page(report.kind, figures_of(result, folder, report)));
  } catch (const Json::exception&) {
    throw_unusable(folder, "its results are not as covey wrote them");
  }
  staging.commit();
  return report;
}

std::string report_json(const PageReport& report) {
  return json_text({{"kind", report.kind}, {"out", report.file}, {"warnings", report.warnings}});
}

BenchReport run_reported_bench(const Config& config, const RunHooks& hooks) {
  const FitPlan fit = plan_bench(config).fit;
  if (fit.output.folder.empty()) return run_bench(config, hooks);
  OutputFolder folder{fit.output, {"bench", {page_name}, fit.read.paths}};
  BenchReport report = run_bench(config, hooks);
  Json result = Json::parse(report_json(report));
  result["kind"] = "bench";
  if (const auto why_not = why_no_reports()) {
    report.warnings.push_back(why_not->cause + "; " + why_not->remedy);
  } else {
    folder.files().add(page_name, report_page("bench", result));
  }
  folder.commit_json(one_line_json(result));
  return report;
}

}  // namespace covey
