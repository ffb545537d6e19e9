#include "host/cli/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/cli/detection_summary.hpp"
#include "host/io/names.hpp"
#include "host/options/option.hpp"
#include "host/options/words.hpp"
#include "kernels/memory_budget.hpp"

namespace covey::cli {
namespace {

constexpr std::size_t most_listed = 12;

std::string listed(const std::vector<std::int64_t>& numbers) {
  Words each;
  for (const std::int64_t number : numbers) each.push_back(std::to_string(number));
  return join(each, ", ");
}

std::string describe_sizes(const std::vector<std::int64_t>& sizes) {
  if (sizes.size() > most_listed) {
    return fmt::format("from {} to {} rows", std::ranges::min(sizes), std::ranges::max(sizes));
  }
  return listed(sizes);
}

std::string describe_scores(const Report& report) {
  Words each;
  for (const auto& [name, value] : report.scores) {
    if (!value) continue;
    const bool is_sampled = name == "silhouette" && report.score_sample > 0;
    each.push_back(fmt::format("{} {:.4g}{}", name, *value, is_sampled ? " (of a sample)" : ""));
  }
  return join(each, ", ");
}

std::string term_lines(const Report& report) {
  constexpr std::size_t most_clusters = 40;
  std::string text;
  for (std::size_t c = 0; c < std::min(report.top_terms.size(), most_clusters); ++c) {
    Words terms;
    for (const WeightedTerm& each : report.top_terms[c]) terms.push_back(each.term);
    text += line(c == 0 ? "terms" : "",
                 fmt::format("{} ({}): {}", c, report.sizes[c], join(terms, " ")));
  }
  if (report.top_terms.size() <= most_clusters) return text;
  return text + line("", fmt::format("and the other clusters' in {}", terms_name));
}

std::string describe_ending(const Result& fit) {
  // A search is meant to run to its limit.
  const bool is_search = fit.objective_before_polish || !fit.front.empty();
  const char* const how = fit.interrupted ? "interrupted"
                          : is_search     ? "ended"
                          : fit.converged ? "converged"
                                          : "stopped before converging,";
  return fmt::format("{} after {}{}", how,
                     counted(fit.iterations, is_search ? "generation" : "iteration"),
                     fit.n_init > 1 ? fmt::format(", best of {} restarts", fit.n_init) : "");
}

}  // namespace

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("  {:<11}{}\n", label, text);
}

std::string note_lines(const Words& notes) {
  std::string text;
  for (const std::string& note : notes) text += line("note", note);
  return text;
}

std::string summary(const Report& report) {
  const std::int64_t left_out = report.rows - report.rows_used;
  std::string text = fmt::format(
      "{}: {} of {} in {}{}\n", report.algorithm, counted(report.rows_used, "row"),
      counted(std::ssize(report.features), "feature"), counted(std::ssize(report.sizes), "cluster"),
      left_out > 0 ? fmt::format(" ({} left out)", counted(left_out, "row")) : "");
  if (const auto& fit = report.fit) {
    text += line("objective", fmt::format("{:.6g} ({})", fit->objective, fit->objective_name));
    if (fit->objective_before_polish) {
      text += line("search",
                   fmt::format("{:.6g} before the polish; {} in all", *fit->objective_before_polish,
                               counted(fit->evaluations, "evaluation")));
    }
    if (fit->partition_coefficient) {
      text += line("fuzziness", fmt::format("{:.4g}, partition coefficient {:.3f}",
                                            fit->model.fuzziness, *fit->partition_coefficient));
    }
    if (fit->model.metric == Metric::mixed)
      text += line("gamma", fmt::format("{:.6g}", fit->model.gamma));
    if (!fit->front.empty()) {
      text += line("front",
                   fmt::format("{} on {} and {}", counted(std::ssize(fit->front), "clustering"),
                               fit->front_objectives[0], fit->front_objectives[1]));
    }
    if (fit->train_rows > 0) text += line("sample", counted(fit->train_rows, "row"));
    text += line("fit", describe_ending(*fit));
  }
  if (!report.medoids.empty() && report.medoids.size() <= most_listed) {
    text += line("medoids", listed(report.medoids) + " (row numbers, from 0)");
  }
  text += line("sizes", describe_sizes(report.sizes)) + term_lines(report);
  if (const std::string scores = describe_scores(report); !scores.empty())
    text += line("scores", scores);
  if (report.detection) text += detection_lines(*report.detection);
  text += line("time", fmt::format("{:.3f} s (read {:.3f}, {} {:.3f} on {})", report.seconds.total,
                                   report.seconds.read, report.fit ? "fit" : "predict",
                                   report.seconds.work, report.device));
  text += note_lines(report.notes);
  if (!report.advice.empty()) text += line("warning", report.advice);
  return text + line("output", report.folder) + line("", join(report.files, " "));
}

std::string summary(const Generated& generated) {
  return fmt::format("generated {} of {} in {}\n", counted(generated.rows, "row"),
                     counted(generated.dims, "feature"), counted(generated.k, "cluster")) +
         line("output", generated.file) +
         line("truth",
              generated.truth_file == generated.file ? "its last column" : generated.truth_file);
}

std::string summary(const Inspection& inspection) {
  std::string text =
      fmt::format("{}, {}: {}\n", counted(inspection.rows, "row"),
                  counted(std::ssize(inspection.columns), "column"), inspection.format);
  const auto add_row = [&](auto position, auto type, auto role, auto missing, auto name) {
    text += fmt::format("  {:>6}  {:<9}{:<10}{:>9}  {}\n", position, type, role, missing, name);
  };
  add_row("column", "type", "role", "missing", "name");
  for (std::size_t position = 0; const ColumnReport& column : inspection.columns) {
    add_row(++position, column.type, column.role, column.missing, shown(column.name));
  }
  return text + note_lines(inspection.notes);
}

std::string summary(const BenchReport& report) {
  std::string text =
      fmt::format("{}: {}, k = {}; median seconds of {}, with {}\n", report.algorithm,
                  counted(report.dims, "feature"), report.k, counted(report.repeats, "fit"),
                  counted(report.threads, "CPU thread"));
  text += fmt::format("  {:>11}{:>7}{:>11}{:>11}", "rows", "auto", "cpu", "predicted");
  if (!report.device.empty()) {
    text += fmt::format("{:>11}{}{:>11}{:>10}  results", report.device,
                        report.device.starts_with("cuda") ? "  predicted" : "", "no upload",
                        "speed-up");
  }
  for (const BenchLine& size : report.lines) {
    text += fmt::format("\n  {:>11}{:>7}{:>11.4f}{:>11.4f}", size.rows, size.auto_device,
                        size.cpu_seconds, size.predicted.cpu_seconds);
    if (const auto& other = size.other) {
      text += fmt::format("{:>11.4f}", other->seconds);
      if (report.device.starts_with("cuda")) {
        text += fmt::format("{:>11.4f}", size.predicted.gpu_seconds);
      }
      text += fmt::format("{:>11.4f}{:>10.2f}  ", other->resident_seconds,
                          size.cpu_seconds / other->seconds);
      text += other->is_identical() ? "identical"
                                    : fmt::format("objective {:+.1e}, relatively; {} changed",
                                                  other->objective_ratio - 1,
                                                  counted(other->differing_labels, "label"));
    }
  }
  text += "\n  auto chooses by the predictions, which cannot foresee an early convergence\n";
  if (!report.why_no_device.empty())
    return text + "  no GPU is usable: " + report.why_no_device + '\n';
  if (report.device.empty()) return text;
  const auto from = [&](const std::optional<std::int64_t>& rows) -> std::string {
    if (!rows) return "at none of these sizes";
    return *rows == report.lines.front().rows ? "at all of these sizes"
                                              : fmt::format("from about {} rows", *rows);
  };
  return text + fmt::format("  {} wins {}; with its {:.2f} s to start, {}\n", report.device,
                            from(report.wins_from_rows), report.start_seconds,
                            from(report.wins_with_start_from_rows));
}

std::string summary(const DeviceReport& report) {
  const Devices& devices = report.devices;
  std::string text = fmt::format("cpu     {}, {}\n", counted(devices.cpu_threads, "thread"),
                                 devices.cpu_instructions);
  for (const Gpu& gpu : devices.gpus) {
    text +=
        fmt::format("cuda:{}  {}, sm_{}, {} multiprocessors, {}\n", gpu.index, gpu.name,
                    gpu.compute_capability, gpu.multiprocessors, format_bytes(gpu.memory_bytes));
  }
  if (devices.gpus.empty()) text += "cuda    no GPU is usable: " + devices.why_no_gpu + '\n';
  for (const PathCheck& check : report.checks) {
    text += fmt::format("{:<8}{} {}{}{}\n", check.passed ? "passed" : "FAILED", check.device,
                        check.path, check.detail.empty() ? "" : ": ", check.detail);
  }
  return text;
}

}  // namespace covey::cli
