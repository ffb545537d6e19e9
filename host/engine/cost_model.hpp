// How long a job should take on each device. `device: auto` chooses by it, and `covey bench` prints
// it beside what it measures. It reads only properties that never change, so that one machine
// always makes the same choice.
#pragma once

#include "host/engine/device_choice.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace covey {

struct CpuProperties {
  int threads = 1;
  /// The rated clock.
  double hertz = 0;
  /// Of float32, in a vector.
  int lanes = 0;
};

/// Of this machine. `threads` is as in Compute.
CpuProperties cpu_properties(int threads);

double cpu_seconds(const JobSize& job, const CpuProperties& cpu);

struct GpuSeconds {
  /// Once in each process.
  double start = 0;
  /// Of the rows to the card, and of the results back.
  double transfer = 0;
  double work = 0;

  double total() const { return start + transfer + work; }
};

/// What no card can beat. It needs no driver.
GpuSeconds least_gpu_seconds(const JobSize& job, const CpuProperties& host);
GpuSeconds gpu_seconds(const JobSize& job, const CpuProperties& host, const CardProperties& card);

/// The passes of one set of centres over all rows that the job comes to, or 0 if it has no shape.
double passes_of(const JobSize& job);

}  // namespace covey
