#include "host/sweep/schedule.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "covey/devices.hpp"
#include "covey/error.hpp"
#include "host/engine/device_choice.hpp"
#include "host/run/scoring.hpp"
#include "host/sweep/common_objective.hpp"
#include "kernels/threads.hpp"

namespace covey {
namespace {

using namespace std::chrono_literals;

/// Up to here, cores do more by taking a run each than by sharing one, and copies cost little.
constexpr std::int64_t most_small_cells = 1 << 20;
/// Small runs leave most of a GPU idle, so several share it, each on a stream of its own.
constexpr int most_on_a_gpu = 8;

std::string message_of(const std::exception& error) {
  if (const auto* known = dynamic_cast<const Error*>(&error)) {
    const auto& [place, cause, remedy] = known->problem();
    return (place.empty() ? "" : place + ": ") + cause + "; to fix: " + remedy;
  }
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
  return std::string{"a fault in covey: "} + error.what();
}

/// The rows as the runs of one device get them. A GPU's stay there from run to run.
class DeviceRows {
 public:
  DeviceRows(const MatrixView& rows, const FitPlan& fit) : view_(rows) {
    const Compute& compute = fit.settings.compute;
    const bool is_dense = rows.col_stride == 1 && rows.row_stride == rows.cols;
    // Under a limit, each run must be free to place the rows as it would alone.
    if (!compute.device.starts_with("cuda") || compute.memory_limit > 0 || !is_dense ||
        fit.read.categories != Categories::none) {
      return;
    }
    const std::int64_t bytes = rows.rows * rows.cols * size_of(rows.dtype);
    backend_ = choose_backend(compute, {});
    // A run that scales the rows needs room for its own copy beside them.
    const auto is_roomy = [&](const Gpu& gpu) {
      return gpu.index == backend_->gpu() && bytes < gpu.memory_bytes / 4;
    };
    if (std::ranges::none_of(find_devices().gpus, is_roomy)) return;
    memory_ = backend_->allocate(bytes);
    backend_->upload(memory_.get(), rows.data, bytes);
    std::byte first{};
    backend_->download(&first, memory_.get(), 1);  // waits, since runs use other streams
    view_.data = memory_.get();
    view_.gpu = backend_->gpu();
  }

  const MatrixView& view() const { return view_; }

 private:
  std::unique_ptr<Backend> backend_;
  std::shared_ptr<void> memory_;
  MatrixView view_;
};

/// Runs that share their data and their compute settings.
struct Batch {
  std::size_t input = 0;
  std::vector<std::size_t> runs;
};

std::vector<Batch> batches_of(const SweepPlan& plan, const Inputs& inputs,
                              std::span<const std::size_t> runs) {
  std::map<std::pair<std::size_t, std::vector<Value>>, std::vector<std::size_t>> by_kind;
  for (const std::size_t run : runs) {
    const std::size_t index = run / plan.seeds.size();
    std::vector<Value> compute;
    for (std::size_t column = 0; column < plan.columns.size(); ++column) {
      if (plan.columns[column]->block != Block::compute) continue;
      compute.push_back(plan.cases[index].settings[column]);
    }
    by_kind[{inputs.input_of(index), std::move(compute)}].push_back(run);
  }
  std::vector<Batch> batches;
  batches.reserve(by_kind.size());
  for (auto& [kind, members] : by_kind) batches.push_back({kind.first, std::move(members)});
  return batches;
}

class Scheduler {
 public:
  Scheduler(const SweepPlan& plan, Inputs& inputs, Journal& journal, const RunHooks& hooks)
      : plan_(plan), inputs_(inputs), journal_(journal), hooks_(hooks) {}

  Failures run(std::span<const std::size_t> runs) && {
    total_ = std::ssize(runs);
    std::optional<std::size_t> loaded;
    std::optional<Dataset> data;
    std::string unreadable;
    for (const Batch& batch : batches_of(plan_, inputs_, runs)) {
      follow();
      if (stop_) break;
      if (std::exchange(loaded, batch.input) != batch.input) {
        data.reset();
        try {
          data = inputs_.take(batch.input);
        } catch (const DataError& error) {
          unreadable = message_of(error);
        }
      }
      if (data) {
        run_batch(batch, *data);
      } else {
        for (const std::size_t run : batch.runs) fail(run, unreadable);
      }
    }
    journal_.sync();
    return std::move(failures_);
  }

 private:
  const Case& case_of(std::size_t run) const { return plan_.cases[run / plan_.seeds.size()]; }

  /// How many runs go at once, and how many threads each has.
  std::pair<int, int> share_cores(const Compute& compute, const MatrixView& rows) const {
    if (rows.stored() > most_small_cells || compute.memory_limit > 0 || plan_.varies("threads")) {
      return {1, compute.threads};
    }
    const int cores = Threads{compute.threads}.count();
    if (compute.device.starts_with("cuda")) return {std::min(cores, most_on_a_gpu), 1};
    // `auto` weighs the threads against a GPU, and must choose as it would for a run alone.
    const bool may_take_gpu = compute.device == "auto" && !find_devices().gpus.empty();
    return {cores, may_take_gpu ? compute.threads : 1};
  }

  void run_batch(const Batch& batch, const Dataset& data) {
    const FitPlan first = plan_fit(case_of(batch.runs.front()).config);
    const DeviceRows rows{data.matrix, first};
    const std::pair<int, int> share = share_cores(first.settings.compute, data.matrix);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < batch.runs.size() && !stop_; i = next++) {
        do_run(batch.runs[i], data, rows.view(), share.second);
      }
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(share.first, batch.runs.size()));
    try {
      for (auto& worker : workers) worker = std::async(std::launch::async, work);
      for (auto& worker : workers) {
        while (worker.wait_for(50ms) != std::future_status::ready) follow();
        worker.get();
      }
    } catch (...) {
      stop_ = true;
      throw;
    }
  }

  /// On the calling thread, which alone may use the hooks.
  void follow() {
    hooks_.report({.stage = "runs", .done = done_, .total = total_});
    if (hooks_.interrupt != nullptr && *hooks_.interrupt) stop_ = true;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_sync_ < 1s) return;
    last_sync_ = now;
    journal_.sync();
  }

  void do_run(std::size_t run, const Dataset& data, const MatrixView& rows, int threads) {
    Result result;
    RunRecord record;
    try {
      FitPlan fit = plan_fit(case_of(run).config);
      fit.settings.seed = plan_.seeds[run % plan_.seeds.size()];
      fit.settings.compute.threads = threads;
      fit.settings.compute.interrupt = &stop_;
      fit.settings.weights = data.weights;
      const std::optional<Matrix>& start = inputs_.start_of(run / plan_.seeds.size());
      result = bind_method(case_of(run).config, fit, start, data.schema)(rows, fit.settings);
      record = record_of(result, fit, data);
    } catch (const std::exception& error) {
      if (!stop_) fail(run, message_of(error));
      return;
    }
    // Not every stage says whether it was cut short.
    if (stop_) return;
    try {
      journal_.append(inputs_.key_of(run), record);
    } catch (const ResourceError&) {
      stop_ = true;
      throw;
    }
    ++done_;
  }

  RunRecord record_of(const Result& result, const FitPlan& fit, const Dataset& data) const {
    auto [name, value] = common_objective(data.matrix, result, plan_.yardstick, fit.settings);
    RunRecord record{.objective = result.objective,
                     .objective_name = result.objective_name,
                     .objective_before_polish = result.objective_before_polish.value_or(no_value),
                     .common_objective = value,
                     .common_objective_name = std::move(name),
                     .clusters = std::ssize(result.sizes),
                     .iterations = result.iterations,
                     .evaluations = result.evaluations,
                     .converged = result.converged,
                     .device = result.device,
                     .seconds = result.seconds,
                     .warnings = result.warnings,
                     .history = result.history};
    for (const auto& [score, scored] : score_fit(data, result, fit.scores, fit.settings)) {
      record.scores.emplace_back(score, scored.value_or(no_value));
    }
    return record;
  }

  void fail(std::size_t run, const std::string& message) {
    const std::scoped_lock guard{failing_};
    failures_[run] = message;
    ++done_;
  }

  const SweepPlan& plan_;
  Inputs& inputs_;
  Journal& journal_;
  const RunHooks& hooks_;
  std::int64_t total_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> stop_ = false;
  std::chrono::steady_clock::time_point last_sync_ = std::chrono::steady_clock::now();
  std::mutex failing_;
  Failures failures_;
};

}  // namespace

Failures do_runs(const SweepPlan& plan, Inputs& inputs, std::span<const std::size_t> runs,
                 Journal& journal, const RunHooks& hooks) {
  return Scheduler{plan, inputs, journal, hooks}.run(runs);
}

}  // namespace covey
