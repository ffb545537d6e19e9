#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <optional>

#include "covey/settings.hpp"
#include "host/cli/progress_bar.hpp"

namespace covey::python {

/// Follows a call that runs without the GIL: lets Python's signal handlers run now and then, and
/// shows progress on sys.stderr.
class Watch {
 public:
  explicit Watch(bool verbose);

  /// `compute`, reporting to this watch, and interrupted once a signal handler raises.
  Compute follow(Compute compute);

  void report(const Progress& progress);

  /// Throws what a signal handler has raised, if one has. Needs no GIL.
  void throw_if_interrupted() const;

  /// Returns `work()`, which runs without the GIL, unless it was interrupted.
  template <class Work>
  auto run(Work work) {
    std::optional<decltype(work())> outcome;
    try {
      const nanobind::gil_scoped_release released;
      outcome = work();
    } catch (...) {
      throw_if_interrupted();
      throw;
    }
    throw_if_interrupted();
    return *std::move(outcome);
  }

 private:
  using Clock = std::chrono::steady_clock;

  template <class Call>
  void call_python(Call call);

  Clock::time_point last_poll_ = Clock::now();
  std::atomic<bool> interrupted_ = false;
  std::exception_ptr raised_;
  // Last, since it writes as it is destroyed.
  std::optional<cli::ProgressBar> bar_;
};

}  // namespace covey::python
