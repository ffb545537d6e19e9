#include "host/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>

#include "covey/error.hpp"
#include "host/io/names.hpp"
#include "host/options/words.hpp"
#include "host/output/output_folder.hpp"
#include "host/report/report_page.hpp"
#include "host/run/stages.hpp"
#include "host/sweep/figures.hpp"
#include "host/sweep/summary_sheets.hpp"
#include "host/sweep/summary_tables.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

const Words file_names{"runs.csv",    "history.csv", "summary.csv",      "summary.md",
                       "summary.tex", "tests.csv",   sweep_figures_name, page_name};

std::string runs(std::size_t count) {
  return counted(static_cast<std::int64_t>(count), "run");
}

fs::path journal_of(const SweepPlan& plan) {
  return fs::path{plan.output.folder} / journal_name;
}

StoredRuns earlier_runs(const SweepPlan& plan) {
  return StoredRuns{plan.output.overwrite ? fs::path{} : journal_of(plan)};
}

/// What a case's runs have to say, if anything: the first failure, an overrun, or a warning.
std::string remark_on(const RunTable& table, std::size_t index) {
  const auto records = table.of_case(index);
  const auto first = table.failures.lower_bound(index * records.size());
  const auto end = table.failures.lower_bound((index + 1) * records.size());
  if (first != end)
    return fmt::format("{} failed: {}", runs(std::distance(first, end)), first->second);
  const std::int64_t budget = table.plan.max_evaluations;
  for (const RunRecord* record : records) {
    if (record == nullptr) continue;
    if (budget > 0 && record->evaluations > budget) {
      return fmt::format("a run took {} evaluations, and the budget is {}", record->evaluations,
                         budget);
    }
    if (!std::isfinite(record->value_of(table.plan.rank_by))) {
      return fmt::format("a run has no {}, and is not ranked", table.plan.rank_by);
    }
    if (!record->warnings.empty()) return record->warnings.front();
  }
  return "";
}

Words warnings_of(const RunTable& table, const Inputs& inputs) {
  struct Remark {
    std::string text;
    const Case* first;
    std::int64_t others = 0;
  };
  constexpr std::size_t most_remarks = 10;
  std::vector<Remark> remarks;
  std::int64_t unsaid = 0;
  for (std::size_t index = 0; index < table.plan.cases.size(); ++index) {
    std::string text = remark_on(table, index);
    if (text.empty()) continue;
    if (const auto same = std::ranges::find(remarks, text, &Remark::text); same != remarks.end()) {
      ++same->others;
    } else if (remarks.size() < most_remarks) {
      remarks.push_back({std::move(text), &table.plan.cases[index]});
    } else {
      ++unsaid;
    }
  }
  Words warnings = table.plan.warnings;
  warnings.insert(warnings.end(), inputs.warnings().begin(), inputs.warnings().end());
  for (const auto& [text, first, others] : remarks) {
    warnings.push_back(fmt::format("{} on {}{}: {}", first->contender, first->problem,
                                   others > 0 ? fmt::format(", and {} more alike", others) : "",
                                   text));
  }
  if (unsaid > 0) warnings.push_back(fmt::format("and {} more; see runs.csv", unsaid));
  return warnings;
}

/// Adds summary.md and summary.tex. Returns the tables that a terminal has room for.
std::string add_sheets(Staging& files, const Comparison& comparison, const RunTable& table) {
  constexpr std::size_t most_lines = 100;
  std::string markdown;
  std::string latex;
  std::string plain;
  std::size_t lines = 0;
  const auto add = [&](const std::vector<Sheet>& sheets) {
    for (const Sheet& sheet : sheets) {
      markdown += as_markdown(sheet);
      latex += as_latex(sheet);
      if (&sheet != sheets.data() && sheet.note.empty()) continue;
      lines += sheet.rows.size();
      if (lines <= most_lines) plain += '\n' + as_plain_text(sheet);
    }
  };
  for (const Contest& contest : comparison.contests) add(sheets_of(contest, table));
  add(sheets_of(comparison.overall, table.plan));
  files.add("summary.md", markdown);
  files.add("summary.tex", latex);
  return lines <= most_lines ? plain : plain + "\nsummary.md has all the tables\n";
}

void add_report(Staging& files, const Json& figures, Words& warnings) {
  files.add(sweep_figures_name, one_line_json(figures));
  if (const auto why_not = why_no_reports()) {
    warnings.push_back(fmt::format("no {}: {}; {}", page_name, why_not->cause, why_not->remedy));
  } else {
    files.add(page_name, report_page("sweep", figures));
  }
}

struct Tally {
  std::size_t reused = 0;
  Stopwatch total;
};

SweepReport write_results(OutputFolder& folder, const RunTable& table, Words warnings,
                          const Tally& tally) {
  const SweepPlan& plan = table.plan;
  Staging& files = folder.files();
  const Threads threads{plan_fit(plan.cases.front().config).settings.compute.threads};
  files.add("runs.csv", [&](OutputFile& file) { write_runs(file, table, {threads}); });
  files.add("history.csv", [&](OutputFile& file) { write_histories(file, table, {threads}); });
  const Comparison comparison = compare(table);
  Json summary = summary_lines(comparison, table);
  Json tests = test_lines(comparison);
  files.add("summary.csv", as_csv(summary));
  const std::string sheets = add_sheets(files, comparison, table);
  if (!tests.empty()) files.add("tests.csv", as_csv(tests));
  Json figures = sweep_figures(comparison, table);
  figures["warnings"] = warnings;
  add_report(files, figures, warnings);

  const std::size_t failed = table.failures.size();
  const std::size_t pending = table.unfinished().size() - failed;
  const std::size_t ran = plan.runs() - tally.reused - failed - pending;
  const double seconds = tally.total.seconds();
  Json result{{"kind", "sweep"},        {"runs", plan.runs()}, {"ran", ran},
              {"reused", tally.reused}, {"failed", failed},    {"pending", pending},
              {"rank_by", plan.rank_by}};
  result["summary"] = std::move(summary);
  result["ranks"] = overall_ranks(comparison);
  result["tests"] = std::move(tests);
  result["seconds"]["total"] = seconds;
  result["warnings"] = warnings;
  std::string text = fmt::format("{} in {:.3f} s: {} new, {} from before, {} failed",
                                 runs(plan.runs()), seconds, ran, tally.reused, failed);
  if (pending > 0) text += fmt::format(", {} left for the next time", pending);
  text += fmt::format("\n{}\noutput  {}\n        {}\n", sheets, plan.output.folder,
                      join(files.names(), " "));
  return {folder.commit_json(one_line_json(result)), text, std::move(warnings), failed > 0};
}

}  // namespace

SweepReport run_sweep(const SweepConfig& config, const Config& flags, const RunHooks& hooks) {
  const Stopwatch total;
  const SweepPlan plan = plan_sweep(config, flags);
  OutputFolder folder{plan.output, {plan.title, file_names, plan.inputs, /*is_sweep=*/true}};
  Inputs inputs{plan, hooks};
  const std::vector<std::size_t> due = RunTable{plan, inputs, earlier_runs(plan), {}}.unfinished();

  if (hooks.on_fit_start) hooks.on_fit_start();
  Journal journal{journal_of(plan), /*afresh=*/plan.output.overwrite};
  Failures failures = do_runs(plan, inputs, due, journal, hooks);

  // New runs are read back too, so that tables do not depend on when a run was made.
  hooks.report({.stage = "writing"});
  const StoredRuns stored{journal_of(plan)};
  const RunTable table{plan, inputs, stored, std::move(failures)};
  return write_results(folder, table, warnings_of(table, inputs),
                       {plan.runs() - due.size(), total});
}

SweepReport list_runs(const SweepConfig& config, const Config& flags, const RunHooks& hooks) {
  const SweepPlan plan = plan_sweep(config, flags);
  const Inputs inputs{plan, hooks};
  const StoredRuns stored = earlier_runs(plan);
  const RunTable table{plan, inputs, stored, {}};
  const std::size_t pending = table.unfinished().size();
  Sheet sheet{.title = fmt::format("{}, of which {} are still to do", runs(plan.runs()), pending),
              .header = {"problem", "algorithm", "seed", "status"}};
  const Words warnings = warnings_of(table, inputs);
  Json result{{"kind", "dry run"}, {"runs", plan.runs()}, {"pending", pending}};
  result["warnings"] = warnings;
  Json& list = result["list"];
  for (std::size_t run = 0; run < plan.runs(); ++run) {
    const Case& own = plan.cases[run / plan.seeds.size()];
    const std::uint64_t seed = plan.seeds[run % plan.seeds.size()];
    const std::string status{table.status(run)};
    sheet.rows.push_back({own.problem, own.contender, std::to_string(seed), status});
    list.emplace_back(settings_of(plan, own)).update({{"seed", seed}, {"status", status}});
  }
  return {json_text(result), as_plain_text(sheet), warnings};
}

}  // namespace covey
