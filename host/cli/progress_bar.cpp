#include "host/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace covey::cli {
namespace {

std::string format_time(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressBar::ProgressBar()
    : ProgressBar([](const std::string& text) { std::fputs(text.c_str(), stderr); },
                  isatty(STDERR_FILENO) != 0) {}

ProgressBar::ProgressBar(Writer write, bool on_terminal)
    : write_(std::move(write)), on_terminal_(on_terminal) {}

ProgressBar::~ProgressBar() {
  if (drawn_width_ > 0) write_('\r' + std::string(drawn_width_, ' ') + '\r');
}

void ProgressBar::show(const Progress& progress) {
  using std::chrono_literals::operator""ms;
  const Clock::time_point now = Clock::now();
  // A stage begins anew with each batch of restarts.
  if (progress.stage != stage_ || progress.done < last_done_) {
    stage_ = progress.stage;
    stage_start_ = now;
    first_done_ = progress.done;
  }
  last_done_ = progress.done;
  // A stage of unknown length reports only once, so a terminal shows it at once.
  const bool due = on_terminal_ ? progress.total == 0 || now - last_shown_ >= 100ms
                                : now - last_shown_ >= 2000ms;
  if (!due) return;
  last_shown_ = now;
  const std::string line = describe(progress, now);
  if (on_terminal_) drawn_width_ = std::max(drawn_width_, line.size());
  write_(on_terminal_ ? fmt::format("\r{:<{}}", line, drawn_width_) : line + '\n');
}

std::string ProgressBar::describe(const Progress& progress, Clock::time_point now) const {
  if (progress.total == 0) return stage_ + "...";
  std::string line = stage_;
  if (on_terminal_) {
    constexpr std::int64_t width = 20;
    const std::string filled(std::min(width, width * progress.done / progress.total), '#');
    line += fmt::format(" [{:.<{}}]", filled, width);
  }
  line += fmt::format(" {}/{}", progress.done, progress.total);
  if (progress.done == first_done_) return line;
  const double pace = std::chrono::duration<double>{now - stage_start_}.count() /
                      static_cast<double>(progress.done - first_done_);
  return fmt::format("{}, up to {} left", line,
                     format_time(pace * static_cast<double>(progress.total - progress.done)));
}

}  // namespace covey::cli
