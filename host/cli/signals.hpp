#pragma once

#include <atomic>

namespace covey::cli {

/// Makes Ctrl-C, SIGTERM and SIGHUP remove unfinished files before they end the process.
/// Call it before any other thread starts.
void watch_signals();

/// From now on the first Ctrl-C only sets `interrupt_flag`.
void defer_interrupts();

const std::atomic<bool>& interrupt_flag();

}  // namespace covey::cli
