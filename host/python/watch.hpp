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
/// shows progress on sys.stderr. Only the calling thread may use it.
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
    std::exception_ptr failure;
    release_gil();
    try {
      outcome = work();
    } catch (...) {
      failure = std::current_exception();
    }
    take_gil();
    throw_if_interrupted();
    if (failure) std::rethrow_exception(failure);
    return *std::move(outcome);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void release_gil();
  void take_gil();

  template <class Call>
  void call_python(Call call);

  /// Null while this thread holds the GIL.
  PyThreadState* released_ = nullptr;
  Clock::time_point last_poll_ = Clock::now();
  std::atomic<bool> interrupted_ = false;
  std::exception_ptr raised_;
  // Last, since it writes as it is destroyed.
  std::optional<cli::ProgressBar> bar_;
};

}  // namespace covey::python
