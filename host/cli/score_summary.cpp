#include "host/cli/score_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/cli/summary.hpp"
#include "host/io/names.hpp"

namespace covey::cli {
namespace {

std::string criteria_table(const KChoice& choice) {
  const auto width = [](const Criterion& criterion) {
    return std::max<std::size_t>(criterion.name.size(), 10) + 1;
  };
  std::vector<Criterion> columns;
  std::ranges::copy_if(choice.criteria, std::back_inserter(columns),
                       [](const Criterion& criterion) { return criterion.votes; });
  std::string text = fmt::format("  {:>5}{:>12}", "k", "objective");
  for (const Criterion& column : columns)
    text += fmt::format("{:>{}} ", column.name, width(column));
  for (std::size_t i = 0; i < choice.ks.size(); ++i) {
    text += fmt::format("\n  {:>5}{:>12.5g}", choice.ks[i], choice.objectives[i]);
    for (const Criterion& column : columns) {
      const std::optional<double>& value = column.values[i];
      text += fmt::format("{:>{}}{}", value ? fmt::format("{:.4g}", *value) : "-", width(column),
                          column.best_k == choice.ks[i] ? '*' : ' ');
    }
  }
  return text + '\n';
}

}  // namespace

std::string summary(const ScoreReport& report) {
  std::string text =
      fmt::format("{} of {} in {}\n", counted(report.rows_used, "row"),
                  counted(std::ssize(report.features), "feature"), counted(report.k, "cluster"));
  for (const auto& [name, value] : report.scores) {
    text += fmt::format("  {:<19}{}", name, value ? fmt::format("{:.6g}", *value) : "undefined");
    if (name == "silhouette" && report.score_sample > 0) {
      text += fmt::format(" (of a sample of {})", counted(report.score_sample, "row"));
    }
    text += '\n';
  }
  return text + note_lines(report.notes);
}

std::string summary(const ChoiceReport& report) {
  const KChoice& choice = report.choice;
  std::string others;
  for (const Criterion& criterion : choice.criteria) {
    if (criterion.votes || !criterion.best_k) continue;
    others += fmt::format("{}{} {}", others.empty() ? "" : ", ", criterion.name, *criterion.best_k);
  }
  std::string text = fmt::format("choose-k: {} of {}\n", counted(report.rows_used, "row"),
                                 counted(std::ssize(report.features), "feature")) +
                     criteria_table(choice) + line("best k", std::to_string(choice.best_k)) +
                     line("reason", choice.reason) + line("no vote", others);
  if (choice.sample_rows < report.rows_used) {
    text += line("sample", counted(choice.sample_rows, "row") + ", for the silhouette and the gap");
  }
  return text + line("time", fmt::format("{:.3f} s on {}", report.seconds.total, choice.device)) +
         note_lines(report.notes) + line("output", report.folder);
}

}  // namespace covey::cli
