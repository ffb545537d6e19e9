// Runs AMX's machine code on a processor that lacks it: each instruction raises SIGILL, and the
// handler decodes and executes it by Intel's pseudocode. So the shipped bytes are what is tested.
#pragma once

#include <csignal>
#include <cstdint>

namespace covey::testing {

/// Installs the handler while it lives. A use that the processor would refuse ends the program.
class AmxModel {
 public:
  /// `faulty` stands for a broken unit, which drops each row's last product.
  explicit AmxModel(bool faulty = false);
  AmxModel(const AmxModel&) = delete;
  AmxModel& operator=(const AmxModel&) = delete;
  ~AmxModel();

  /// Tile products since the last model was made.
  static std::int64_t products();

 private:
  struct sigaction previous_{};
};

}  // namespace covey::testing
