#include "host/engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "kernels/sparse_backend.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/sum_layout.hpp"

namespace covey {

Engine::Engine(std::unique_ptr<Backend> backend, const PreparedRows& data, Compute compute,
               Clock::time_point start)
    : backend_(std::move(backend)), data_(data), compute_(std::move(compute)), start_(start) {
  const double before = seconds();
  given_ = data.rows();
  if (given_.gpu >= 0 && given_.gpu != backend_->gpu()) {
    download_ = GpuMatrix{data.original()}.download();
    given_.data = download_.view.data;
    given_.gpu = -1;
    given_.row_stride = given_.d;
    given_.column_stride = 1;
  }
  if (given_.is_sparse()) backend_ = make_sparse_backend(std::move(backend_));
  rows_ = backend_->bind(given_);
  upload_seconds_ = seconds() - before;
  magnitudes_ = backend_->survey();
  if (magnitudes_.largest <= max_magnitude) return;
  check_values(data.original());
  throw DataError{
      {.cause = "once scaled, some values are too large for their type",
       .remedy = "remove the outlying rows, or use --dtype float64 or another --scale"}};
}

ClusterSums Engine::sum_layout() const {
  return covey::sum_layout(rows_.dtype, rows_.d, magnitudes_, data_.weight_sizes());
}

FetchedRows Engine::fetch(std::vector<std::int64_t> numbers) {
  if (numbers.empty()) return {given_, {}};
  // A few are copied even on the host, where sorting would convert each value many times.
  if (given_.gpu < 0) {
    const std::int64_t values = std::ssize(numbers) * given_.d;
    const Array<double> copy(values <= 1 << 14 ? values : 0);
    for (std::size_t i = 0; i < copy.size() / given_.d; ++i) {
      for (std::int64_t f = 0; f < given_.d; ++f) copy[i * given_.d + f] = given_.at(numbers[i], f);
    }
    return {given_, std::move(numbers), copy};
  }
  constexpr std::int64_t block_values = 1 << 22;
  const std::int64_t count = std::ssize(numbers);
  const std::int64_t block_rows = std::min(count, ceil_div(block_values, rows_.d));
  const Buffer<std::int64_t> chosen = upload(numbers);
  const auto block = allocate<double>(block_rows * rows_.d);
  const Array<double> copy(count * rows_.d);
  for (std::int64_t first = 0; first < count; first += block_rows) {
    const steps::GatherRows gather{rows_, chosen.data() + first,
                                   std::min(block_rows, count - first), block.data()};
    for_each({gather});
    backend_->download(&copy[first * rows_.d], block.data(), gather.size() * sizeof(double));
  }
  return {given_, std::move(numbers), copy};
}

bool Engine::must_stop(double seconds_needed, double time_share) const {
  return interrupted() ||
         (time_limit_ > 0 && seconds() + seconds_needed > time_share * time_limit_);
}

void Engine::report(const Progress& progress) const {
  if (compute_.on_progress) compute_.on_progress(progress);
}

bool Engine::iterate(const Loop& loop) {
  // Long enough to hide the wait that ends it, short enough to stop and report promptly.
  constexpr double burst_seconds = 0.05;
  // Recording costs about what queueing a few iterations does.
  constexpr std::int64_t least_replays = 6;
  std::function<void()> replay;
  std::int64_t burst = backend_->is_host() ? 1 : 2;
  double iteration_seconds = loop.first_seconds;
  for (std::int64_t done = 0; done < loop.max_iterations;) {
    burst = std::min(burst, loop.max_iterations - done);
    const double needed =
        (static_cast<double>(burst) + loop.closing_iterations) * iteration_seconds;
    if (must_stop(needed, loop.time_share)) return false;
    const double before = seconds();
    for (std::int64_t i = 0; i < burst; ++i) (replay ? replay : loop.iteration)();
    // The first burst runs meanwhile.
    if (done == 0 && loop.replayable && loop.max_iterations - burst >= least_replays) {
      replay = backend_->record(loop.iteration);
    }
    const bool finished = loop.finished();
    done += burst;
    report({.stage = loop.stage, .done = done, .total = loop.max_iterations});
    if (finished) break;
    iteration_seconds = (seconds() - before) / static_cast<double>(burst);
    if (backend_->is_host()) continue;
    const double affordable = std::clamp<double>(burst_seconds / iteration_seconds, 1, max_burst);
    burst = std::min(4 * burst, static_cast<std::int64_t>(affordable));
  }
  return true;
}

}  // namespace covey
