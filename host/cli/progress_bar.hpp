#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "covey/settings.hpp"

namespace covey::cli {

/// Shows progress: a bar on a terminal, and otherwise a line now and then.
class ProgressBar {
 public:
  using Writer = std::function<void(const std::string&)>;

  /// On standard error.
  ProgressBar();
  /// A terminal need only return to the start of the line at '\r', as a notebook does.
  ProgressBar(Writer write, bool on_terminal);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Erases the bar.
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(const Progress& progress, Clock::time_point now) const;

  Writer write_;
  bool on_terminal_;
  std::size_t drawn_width_ = 0;
  Clock::time_point last_shown_ = Clock::now();
  /// The stage's first report, from which its pace is measured.
  std::string stage_;
  Clock::time_point stage_start_;
  std::int64_t first_done_ = 0;
  std::int64_t last_done_ = 0;
};

}  // namespace covey::cli
