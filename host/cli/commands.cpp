#include "host/cli/commands.hpp"

#include <algorithm>
#include <array>

#include "host/cli/progress_bar.hpp"
#include "host/cli/score_summary.hpp"
#include "host/cli/signals.hpp"
#include "host/cli/summary.hpp"
#include "host/options/application_plans.hpp"
#include "host/options/config_json.hpp"
#include "host/options/usage.hpp"
#include "host/report/report_folder.hpp"
#include "host/run/run.hpp"
#include "host/run/scoring.hpp"
#include "host/sweep/sweep.hpp"

namespace covey::cli {
namespace {

template <class Result>
Outcome present(const Result& result, const Arguments& arguments) {
  return {.text = arguments.json ? report_json(result) : summary(result)};
}

Outcome present_run(const Report& report, const Arguments& arguments) {
  Outcome outcome = present(report, arguments);
  outcome.warnings = report.warnings;
  if (arguments.json && !report.advice.empty()) outcome.warnings.push_back(report.advice);
  if (interrupt_flag()) outcome.status = Status::interrupted;
  return outcome;
}

// Calls run(hooks) with a progress bar, which is gone before anything else is printed.
template <class Run>
auto with_progress(const Arguments& arguments, Run run) {
  ProgressBar bar;
  RunHooks hooks{.interrupt = &interrupt_flag(), .on_fit_start = defer_interrupts};
  if (!arguments.quiet) hooks.on_progress = [&](const Progress& progress) { bar.show(progress); };
  return run(hooks);
}

Outcome fit_config(const Config& config, const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) { return run_fit(config, hooks); };
  return present_run(with_progress(arguments, run), arguments);
}

Outcome fit_command(const Arguments& arguments) {
  return fit_config(arguments.flags, arguments);
}

Outcome detect_command(const Arguments& arguments) {
  return fit_config(as_detection(arguments.flags), arguments);
}

Outcome choose_k_of(const Config& config, const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) { return run_choose_k(config, hooks); };
  const ChoiceReport report = with_progress(arguments, run);
  Outcome outcome = present(report, arguments);
  outcome.warnings = report.warnings;
  if (interrupt_flag()) outcome.status = Status::interrupted;
  return outcome;
}

Outcome choose_k_command(const Arguments& arguments) {
  return choose_k_of(arguments.flags, arguments);
}

Outcome score_command(const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) { return run_score(arguments.flags, hooks); };
  const ScoreReport report = with_progress(arguments, run);
  Outcome outcome = present(report, arguments);
  outcome.warnings = report.warnings;
  return outcome;
}

Outcome run_command(const Arguments& arguments) {
  SweepConfig config = parse_sweep_config(read_config_text(arguments.subject));
  const bool is_dry = arguments.own_switch;
  if (!is_dry && !is_sweep(config, arguments.flags)) {
    config.shared.override_with(arguments.flags);
    const bool chooses_k = config.shared.find("k_range") != nullptr;
    return (chooses_k ? choose_k_of : fit_config)(config.shared, arguments);
  }
  const SweepReport report = with_progress(arguments, [&](const RunHooks& hooks) {
    return (is_dry ? list_runs : run_sweep)(config, arguments.flags, hooks);
  });
  const Status status = report.has_failures ? Status::runs_failed : Status::done;
  return {arguments.json ? report.json : report.text, report.warnings,
          interrupt_flag() ? Status::interrupted : status};
}

Outcome report_command(const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) { return run_report(arguments.subject, hooks); };
  const PageReport report = with_progress(arguments, run);
  return {arguments.json ? report_json(report) : report.file + '\n', report.warnings};
}

Outcome predict_command(const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) {
    return run_predict(arguments.subject, arguments.flags, hooks);
  };
  return present_run(with_progress(arguments, run), arguments);
}

Outcome generate_command(const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) { return run_generate(arguments.flags, hooks); };
  return present(with_progress(arguments, run), arguments);
}

Outcome bench_command(const Arguments& arguments) {
  const auto run = [&](const RunHooks& hooks) {
    return run_reported_bench(arguments.flags, hooks);
  };
  const BenchReport report = with_progress(arguments, run);
  Outcome outcome = present(report, arguments);
  outcome.warnings = report.warnings;
  return outcome;
}

Outcome inspect_command(const Arguments& arguments) {
  const Inspection inspection = inspect_dataset(plan_inspect(arguments.flags));
  Outcome outcome = present(inspection, arguments);
  outcome.warnings = inspection.warnings;
  return outcome;
}

Outcome devices_command(const Arguments& arguments) {
  DeviceReport report{.devices = find_devices()};
  if (arguments.own_switch) report.checks = check_devices();
  Outcome outcome = present(report, arguments);
  if (!std::ranges::all_of(report.checks, &PathCheck::passed)) outcome.status = Status::resource;
  return outcome;
}

Outcome schema_command(const Arguments& arguments) {
  return {.text = arguments.own_switch && !arguments.json ? reference_page() : config_schema()};
}

constexpr auto table = std::to_array<Subcommand>({
    {.name = "fit",
     .help = "Cluster the rows of a file.",
     .run = fit_command,
     .options = Command::fit,
     .takes_data = true},
    {.name = "run",
     .help = "Do what a JSON config describes: one fit or a sweep. Flags override it.",
     .run = run_command,
     .options = Command::run,
     .subject = {"CONFIG", "A JSON file, or - for standard input."},
     .own_switch = {"--dry-run", "Check the config and its data, and list the runs."}},
    {.name = "predict",
     .help = "Label new rows with the model of a fit.",
     .run = predict_command,
     .options = Command::predict,
     .subject = {"MODEL", "The folder of a fit, or its model.covey."},
     .takes_data = true},
    {.name = "score",
     .help = "Score labels, from the rows and against a truth column.",
     .run = score_command,
     .options = Command::score,
     .takes_data = true},
    {.name = "choose-k",
     .help = "Fit a range of k, and recommend one.",
     .run = choose_k_command,
     .options = Command::choose_k,
     .takes_data = true},
    {.name = "detect",
     .help = "Cluster records, and flag those that are unlike most.",
     .run = detect_command,
     .options = Command::detect,
     .takes_data = true},
    {.name = "report",
     .help = "Draw the results in a folder as one report.html.",
     .run = report_command,
     .subject = {"DIR", "The output folder of a fit, of choose-k, of a sweep or of bench."}},
    {.name = "bench",
     .help = "Time the same fit on the CPU and the GPU, on a file or on generated rows.",
     .run = bench_command,
     .options = Command::bench,
     .takes_data = true},
    {.name = "inspect",
     .help = "Show how a file is read: its rows, columns, types and roles.",
     .run = inspect_command,
     .options = Command::inspect,
     .takes_data = true},
    {.name = "generate",
     .help = "Write synthetic rows and their true clusters.",
     .run = generate_command,
     .options = Command::generate},
    {.name = "devices",
     .help = "List the hardware found, or why none is usable.",
     .run = devices_command,
     .own_switch = {"--check", "Also run every kernel path against known answers."}},
    {.name = "schema",
     .help = "Print the JSON Schema of configs, for editors.",
     .run = schema_command,
     .own_switch = {"--markdown", "Print the reference page of the options instead."}},
});

}  // namespace

std::span<const Subcommand> subcommands() {
  return table;
}

}  // namespace covey::cli
