#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace covey {

struct Gpu {
  int index = 0;
  std::string name;
  /// 10 x major + minor, such as 90.
  int compute_capability = 0;
  int multiprocessors = 0;
  std::int64_t memory_bytes = 0;
};

struct Devices {
  int cpu_threads = 0;
  /// The widest instruction set that the CPU kernels will use.
  std::string cpu_instructions;
  std::vector<Gpu> gpus;
  /// Set when `gpus` is empty.
  std::string why_no_gpu;
};

Devices find_devices();

struct PathCheck {
  std::string device;
  std::string path;
  bool passed = false;
  /// What differed, if anything did.
  std::string detail;
};

/// Runs each kernel path of the CPU and of every GPU against known answers.
std::vector<PathCheck> check_devices();

}  // namespace covey
