#include "host/engine/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/engine/cost_model.hpp"
#include "host/engine/job_log.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/reference/reference_backend.hpp"

namespace covey {
namespace {

/// The GPU that should finish soonest, unless the CPU should. A wrong guess costs only time.
std::optional<int> quickest_gpu(const Compute& compute, const JobSize& job) {
  const CpuProperties cpu = cpu_properties(compute.threads);
  double least = cpu_seconds(job, cpu);
  // Asking the driver anything starts it.
  if (least <= least_gpu_seconds(job, cpu).total()) return std::nullopt;
  std::optional<int> quickest;
  for (const Gpu& gpu : find_gpus().usable) {
    if (2 * job.row_bytes >= static_cast<double>(gpu.memory_bytes)) continue;
    const double seconds = gpu_seconds(job, cpu, card_properties(gpu.index)).total();
    if (seconds >= least) continue;
    least = seconds;
    quickest = gpu.index;
  }
  return quickest;
}

/// The N of "cuda:N".
std::optional<int> named_index(std::string_view device) {
  constexpr std::string_view prefix = "cuda:";
  if (!device.starts_with(prefix)) return std::nullopt;
  int index = 0;
  const char* end = device.data() + device.size();
  const auto parsed = std::from_chars(device.data() + prefix.size(), end, index);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional{index} : std::nullopt;
}

int require_gpu(const std::string& device, std::optional<int> index) {
  if (is_usable_gpu(index.value_or(0))) return index.value_or(0);
  const GpuSearch search = find_gpus();
  for (const Gpu& gpu : search.usable) {
    if (!index || gpu.index == *index) return gpu.index;
  }
  throw ResourceError{{
      .place = fmt::format("device \"{}\"", device),
      .cause = search.usable.empty() ? "no GPU is usable: " + search.why_none
                                     : "no usable GPU has that number",
      .remedy = "use --device cpu or auto, or see `covey devices`",
  }};
}

}  // namespace

std::unique_ptr<Backend> choose_backend(const Compute& compute, const JobSize& job) {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  check_range("threads", compute.threads, 0, unbounded);
  check_range("memory_limit", static_cast<double>(compute.memory_limit), 0, unbounded);
  BackendOptions options{.threads = compute.threads,
                         .memory_limit = compute.memory_limit,
                         .bytes_held = job.bytes_held};
  const std::string& device = compute.device;
  if (device == "reference") return make_reference_backend(options);
  std::optional<int> gpu;
  if (job.rows_gpu >= 0 && (device == "auto" || device == "cuda")) {
    gpu = job.rows_gpu;
  } else if (device == "auto") {
    JobLog::note(job);
    gpu = quickest_gpu(compute, job);
  } else if (const std::optional<int> index = named_index(device); index || device == "cuda") {
    gpu = require_gpu(device, index);
  } else if (device != "cpu") {
    throw ConfigError{{.place = "device",
                       .cause = fmt::format("\"{}\" is not a device", device),
                       .remedy = "use auto, cpu, cuda, cuda:N (one GPU) or reference"}};
  }
  if (!gpu) return make_cpu_backend(options);
  options.gpu_index = *gpu;
  return make_cuda_backend(options, job.is_screened && passes_of(job) > 2 ? job.k : 0);
}

}  // namespace covey
