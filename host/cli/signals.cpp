#include "host/cli/signals.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "host/cli/commands.hpp"
#include "host/output/staging.hpp"

namespace covey::cli {
namespace {

std::atomic<bool> deferring{false};
std::atomic<bool> interrupted{false};

void say(const char* message) {
  std::fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", message);
}

[[noreturn]] void stop_now(int signal, const sigset_t& watched) {
  Staging::abandon_all();
  if (signal == SIGINT) {
    say("interrupted");
  } else {
    pthread_sigmask(SIG_UNBLOCK, &watched, nullptr);
    std::raise(signal);
  }
  _exit(static_cast<int>(Status::interrupted));
}

// On a thread of its own, where a handler's limits do not apply.
[[noreturn]] void wait_for_signals(sigset_t watched) {
  using Clock = std::chrono::steady_clock;
  // Wrappers such as `timeout` signal both the process and its group, so one Ctrl-C comes twice.
  constexpr std::chrono::milliseconds echo{250};
  Clock::time_point first;
  for (int signal = 0;;) {
    sigwait(&watched, &signal);
    if (signal != SIGINT || !deferring) stop_now(signal, watched);
    if (!interrupted.exchange(true)) {
      first = Clock::now();
      say("interrupted: keeping the best result so far; Ctrl-C again discards it");
    } else if (Clock::now() - first > echo) {
      stop_now(signal, watched);
    }
  }
}

}  // namespace

void watch_signals() {
  // A closed pipe or a limit on file size then fails the write, and the run cleans up after itself.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGINT);
  for (const int signal : {SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&watched, signal);  // respects nohup
  }
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  std::thread{wait_for_signals, watched}.detach();
}

void defer_interrupts() {
  deferring = true;
}

const std::atomic<bool>& interrupt_flag() {
  return interrupted;
}

}  // namespace covey::cli
