#include "host/run/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "covey/covey.hpp"
#include "host/engine/cost_model.hpp"
#include "host/engine/engine.hpp"
#include "host/engine/job_log.hpp"
#include "host/options/plans.hpp"
#include "host/run/blobs.hpp"
#include "host/run/stages.hpp"
#include "kernels/sparse_matrix.hpp"

namespace covey {
namespace {

/// `count` rows, spread evenly.
struct Thinned {
  Thinned(const Dataset& data, std::int64_t count) : rows(data.matrix), weights(data.weights) {
    const MatrixView& all = data.matrix;
    if (count == all.rows) return;
    std::vector<std::int64_t> numbers(count);
    for (std::int64_t i = 0; i < count; ++i) numbers[i] = i * all.rows / count;
    rows = copy = all.is_sparse() ? sparse_excerpt(rows_of(all), numbers)
                                  : Matrix{center_type(all.dtype), count, all.cols};
    if (!weights.empty()) weights = Array<double>(count);
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t row = numbers[i];
      for (std::int64_t f = 0; f < all.cols && !all.is_sparse(); ++f) copy.set(i, f, all(row, f));
      if (!weights.empty()) weights[i] = data.weights[row];
    }
  }

  Matrix copy;
  MatrixView rows;
  Array<double> weights;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

/// The sizes asked for, or else a hundredth, a tenth and all of the rows.
std::vector<std::int64_t> sizes_for(const BenchPlan& plan, std::int64_t rows, std::int64_t k) {
  std::vector<std::int64_t> sizes;
  for (const double count : plan.row_counts) {
    sizes.push_back(std::min(static_cast<std::int64_t>(count), rows));
  }
  for (const std::int64_t part : {100, 10, 1}) {
    if (plan.row_counts.empty() && (part == 1 || rows / part >= 10 * k))
      sizes.push_back(rows / part);
  }
  std::ranges::sort(sizes);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  return sizes;
}

/// What `auto` expects of these jobs, on the CPU and, if that is a GPU, on `contender`.
BenchLine::Predicted expectation_of(const std::vector<JobSize>& jobs, int threads,
                                    const std::string& contender) {
  const CpuProperties cpu = cpu_properties(threads);
  std::optional<CardProperties> card;
  if (contender.starts_with("cuda")) {
    card = card_properties(choose_backend({.device = contender}, {})->gpu());
  }
  BenchLine::Predicted predicted;
  for (const JobSize& job : jobs) {
    predicted.passes += passes_of(job);
    predicted.cpu_seconds += cpu_seconds(job, cpu);
    if (!card) continue;
    const GpuSeconds gpu = gpu_seconds(job, cpu, *card);
    predicted.gpu_seconds += gpu.transfer + gpu.work;
    predicted.gpu_start_seconds = gpu.start;
  }
  return predicted;
}

BenchLine race(const BoundMethod& method, const Thinned& data, Settings settings,
               const std::string& contender, std::int64_t repeats) {
  settings.weights = data.weights;
  const auto fit_on = [&](const std::string& device) {
    settings.compute.device = device;
    return method(data.rows, settings);
  };
  const JobLog log;
  const Result chosen = fit_on("auto");
  BenchLine line{.rows = data.rows.rows,
                 .k = std::ssize(chosen.sizes),
                 .auto_device = chosen.device,
                 .predicted = expectation_of(log.jobs(), settings.compute.threads, contender)};
  std::vector<double> cpu_seconds;
  std::vector<double> seconds;
  std::vector<double> resident_seconds;
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    const Result cpu = fit_on("cpu");
    cpu_seconds.push_back(cpu.seconds);
    if (contender.empty()) continue;
    const Result other = fit_on(contender);
    seconds.push_back(other.seconds);
    resident_seconds.push_back(other.seconds - other.upload_seconds);
    std::int64_t differing = 0;
    for (std::int64_t row = 0; row < line.rows; ++row)
      differing += cpu.labels[row] != other.labels[row];
    line.other = {
        .seconds = median(seconds),
        .resident_seconds = median(resident_seconds),
        .differing_labels = differing,
        .objective_ratio = cpu.objective == other.objective ? 1 : other.objective / cpu.objective};
  }
  line.cpu_seconds = median(cpu_seconds);
  return line;
}

/// Where the other device's time, drawn straight between the sizes, falls below the CPU's for good.
std::optional<std::int64_t> break_even(const std::vector<BenchLine>& lines, double start_seconds) {
  const auto lead = [&](std::size_t i) {
    return lines[i].cpu_seconds - lines[i].other->seconds - start_seconds;
  };
  std::size_t first = lines.size();
  while (first > 0 && lead(first - 1) > 0) --first;
  if (first == lines.size()) return std::nullopt;
  if (first == 0) return lines[0].rows;
  return std::llround(std::lerp(lines[first - 1].rows, lines[first].rows,
                                lead(first - 1) / (lead(first - 1) - lead(first))));
}

}  // namespace

BenchReport run_bench(const Config& config, const RunHooks& hooks) {
  const BenchPlan plan = plan_bench(config);
  const FitPlan& fit = plan.fit;
  const Threads threads{fit.settings.compute.threads};
  BenchReport report{.algorithm = std::string{fit.method->name},
                     .threads = threads.count(),
                     .repeats = plan.repeats,
                     .device = fit.settings.compute.device};
  const Clock::time_point start = Clock::now();
  if (report.device == "auto") {
    report.why_no_device = find_devices().why_no_gpu;
    report.device = report.why_no_device.empty() ? "cuda" : "";
  } else if (report.device == "cpu") {
    report.device.clear();
  }
  if (!report.device.empty()) {
    const double one = 1;
    covey::fit({&one, 1, 1}, KMeans{.k = 1}, {.compute = {.device = report.device}});
    report.start_seconds = std::chrono::duration<double>{Clock::now() - start}.count();
  }

  hooks.report({.stage = fit.blobs ? "generating" : "reading"});
  const Dataset data =
      fit.blobs ? generate_dataset(*fit.blobs, fit.read, threads) : read_dataset(fit.read);
  const std::optional<Matrix> centers = read_start(fit, data);
  const BoundMethod method = bind_method(config, fit, centers, data.schema);
  report.dims = data.matrix.cols;
  report.warnings = data.warnings;

  if (!plan.row_counts.empty() &&
      std::ranges::max(plan.row_counts) > static_cast<double>(data.matrix.rows)) {
    report.warnings.push_back(
        fmt::format("the data has only {} rows, so no larger size is timed", data.matrix.rows));
  }
  // Some methods find their own k.
  std::int64_t k = centers && fit.member_files.empty() ? centers->rows() : 10;
  if (const auto* given = config.find("k")) {
    if (const auto* number = std::get_if<std::int64_t>(&given->value)) k = *number;
  }
  std::vector<std::int64_t> sizes = sizes_for(plan, data.matrix.rows, k);
  // An ensemble's members label all of the rows.
  if (!fit.member_files.empty()) sizes = {data.matrix.rows};
  for (const std::int64_t size : sizes) {
    hooks.report({.stage = "timing", .done = std::ssize(report.lines), .total = std::ssize(sizes)});
    report.lines.push_back(race(method, {data, size}, fit.settings, report.device, plan.repeats));
  }
  report.k = report.lines.back().k;
  if (report.device.empty()) return report;
  report.wins_from_rows = break_even(report.lines, 0);
  report.wins_with_start_from_rows = break_even(report.lines, report.start_seconds);
  return report;
}

}  // namespace covey
