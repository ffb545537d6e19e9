// The CPU's constants are fitted to timings on a Zen 5. The GPU's are published
// peaks and counted instructions, with a guess at the share of them that kernels reach.
#include "host/engine/cost_model.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/threads.hpp"

namespace covey {
namespace {

/// As in `products_a_pass`.
constexpr double features_a_comparison = 8;

/// One pass, in numbers to calculate with.
struct Pass {
  explicit Pass(const JobSize& job)
      : rows(static_cast<double>(job.rows)),
        dims(static_cast<double>(job.dims)),
        k(static_cast<double>(job.k)),
        products(rows * k * (dims + features_a_comparison)),
        is_float64(job.rows > 0 && job.row_bytes >= 8 * rows * dims) {}

  double rows;
  double dims;
  double k;
  double products;
  bool is_float64;
};

double read_hertz() {
  double kilohertz = 0;
  std::ifstream{"/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"} >> kilohertz;
  if (kilohertz > 0) return 1e3 * kilohertz;
  // Where the kernel does not steer the clock, as in a virtual machine, this line is constant.
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line) && !line.empty();) {
    if (!line.starts_with("cpu MHz")) continue;
    const double megahertz = std::strtod(line.c_str() + line.find(':') + 1, nullptr);
    if (megahertz > 0) return 1e6 * megahertz;
  }
  return 3e9;
}

int read_lanes() {
  const std::string widest = cpu_instruction_sets().front();
  if (widest.starts_with("AVX3")) return 16;
  return widest == "AVX2" ? 8 : 4;
}

/// Multiply-adds of one multiprocessor in a cycle.
struct CardUnits {
  explicit CardUnits(int capability) {
    const bool is_data_center = capability == 80 || capability == 90 || capability / 10 == 10;
    if (capability <= 80) float32 = 64;
    if (is_data_center) float64 = float32 / 2;
    if (is_data_center) float16 = capability == 80 ? 1024 : 2048;
    if (capability < 80) float16 = 0;
  }

  double float32 = 128;
  double float64 = 2;
  /// By the tensor cores, where covey uses them.
  double float16 = 256;
};

}  // namespace

CpuProperties cpu_properties(int threads) {
  static const double hertz = read_hertz();
  static const int lanes = read_lanes();
  return {Threads{threads}.count(), hertz, lanes};
}

double passes_of(const JobSize& job) {
  const Pass pass{job};
  return pass.products > 0 ? job.products / pass.products : 0;
}

double cpu_seconds(const JobSize& job, const CpuProperties& cpu) {
  const Pass pass{job};
  const double passes = passes_of(job);
  const double cycles_a_second = cpu.hertz * cpu.threads;
  // No property tells the memory's speed. This is about what a workstation's has.
  const double bytes_a_second = std::min(2e10 * cpu.threads, 8e10);
  // To check the rows, touch fresh memory, and find the final labels and objective.
  const double once = pass.rows * (35 + 3.5 * pass.dims) / cycles_a_second;
  if (!job.is_screened) {
    const double products_a_cycle = (pass.is_float64 ? 1.25 : 2.5) * cpu.lanes;
    return once + job.products / (products_a_cycle * cycles_a_second);
  }
  // Narrow integers, and bounds that spare about half of the work.
  const double products_a_cycle = cpu.lanes * (cpu.lanes < 16 ? 9 : 12);
  const double cycles = pass.products / products_a_cycle + pass.rows * (1.8 + 0.12 * pass.dims);
  const double bytes = pass.rows * (2 * pass.dims + 8);
  return once + passes * std::max(cycles / cycles_a_second, bytes / bytes_a_second);
}

GpuSeconds least_gpu_seconds(const JobSize& job, const CpuProperties& host) {
  // Threads fill pinned buffers, which then cross a PCIe 4 link.
  const double bytes_a_second = std::min(6e9 * host.threads, 2.4e10);
  constexpr double result_bytes_a_row = 12;
  const double bytes = (job.rows_gpu < 0 ? job.row_bytes : 0) + result_bytes_a_row * Pass{job}.rows;
  return {.start = 0.4, .transfer = bytes / bytes_a_second};
}

GpuSeconds gpu_seconds(const JobSize& job, const CpuProperties& host, const CardProperties& card) {
  constexpr double share_of_peak = 0.6;
  constexpr double launches_seconds = 15e-6;
  const Pass pass{job};
  const CardUnits units{card.compute_capability};
  const double cycles_a_second = share_of_peak * card.multiprocessors * card.hertz;
  // A direct difference takes two instructions, which the other methods' products count already.
  double cycles = job.products / (pass.is_float64 ? units.float64 : units.float32);
  if (job.is_screened) cycles = 2 * job.products / units.float32;
  double bytes_a_pass = job.row_bytes;
  if (job.is_screened && units.float16 > 0 && pass.dims > 8 && pass.k * pass.dims > 256) {
    constexpr double scores_a_cycle = 16;
    cycles = passes_of(job) * pass.rows * pass.k *
             std::max(pass.dims / units.float16, 1 / scores_a_cycle);
    bytes_a_pass = pass.rows * (2 * pass.dims + 24);
  }
  // The other methods read the rows once for many of their passes.
  const double reads = job.is_screened ? passes_of(job) : 1;
  GpuSeconds seconds = least_gpu_seconds(job, host);
  seconds.work = reads * launches_seconds +
                 std::max(cycles / cycles_a_second,
                          reads * bytes_a_pass / (share_of_peak * card.bytes_a_second));
  return seconds;
}

}  // namespace covey
