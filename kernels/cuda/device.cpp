#include "kernels/cuda/device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <string>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/streams.hpp"

namespace covey {
namespace cuda {
namespace {

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index), "reading the GPU's properties");
  return value;
}

int capability_of(int index) {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, index) +
         attribute(cudaDevAttrComputeCapabilityMinor, index);
}

/// Returns `index`.
int open(int index) {
  refuse_forked_child();
  check(cudaSetDevice(index), "opening the GPU");
  return index;
}

std::string why_no_device(cudaError_t status) {
  if (status == cudaSuccess || status == cudaErrorNoDevice) return "no NVIDIA GPU is visible";
  if (status != cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver did not start: {}", cudaGetErrorString(status));
  }
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  return fmt::format("the NVIDIA driver supports CUDA {}.{}, but this build needs CUDA {}",
                     driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
}

/// Empty if it is usable. Every build holds PTX, which serves all newer cards.
std::string why_unusable(const Gpu& gpu) {
  constexpr int oldest_supported = 75;
  const std::string card = fmt::format("{} has compute capability {}.{}", gpu.name,
                                       gpu.compute_capability / 10, gpu.compute_capability % 10);
  if (gpu.compute_capability < oldest_supported) return card + ", but 7.5 or more is needed";
  if (gpu.compute_capability < COVEY_OLDEST_ARCHITECTURE) {
    return card + ", which this build has no code for (build with COVEY_ALL_ARCHITECTURES=ON)";
  }
  return {};
}

Gpu describe(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the GPU's properties");
  return {.index = index,
          .name = properties.name,
          .compute_capability = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem)};
}

GpuSearch search_gpus() {
  // Asking the driver anything starts it, so from here on a fork is too late.
  refuse_forked_child();
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  cudaGetLastError();
  if (status != cudaSuccess || count == 0) return {.why_none = why_no_device(status)};
  GpuSearch search;
  for (int index = 0; index < count; ++index) {
    const Gpu gpu = describe(index);
    const std::string reason = why_unusable(gpu);
    if (reason.empty()) search.usable.push_back(gpu);
    search.why_none += (index == 0 ? "" : "; ") + reason;
  }
  if (!search.usable.empty()) search.why_none.clear();
  return search;
}

}  // namespace

void refuse_forked_child() {
  static const pid_t first_user = getpid();
  if (getpid() == first_user) return;
  throw ResourceError{{
      .place = "GPU",
      .cause = "this process was forked from one that had used CUDA, which does not survive a fork "
               "(the \"spawn\" start method avoids that)",
      .remedy = "start worker processes with \"spawn\", or use the device \"cpu\" in them",
  }};
}

Device::Device(const BackendOptions& options)
    : index_(open(options.gpu_index)),
      host_threads_(options.threads),
      pool_(index_),
      budget_("GPU memory", options.memory_limit, pool_.free_bytes(), options.bytes_held),
      capability_(capability_of(index_)),
      multiprocessors_(attribute(cudaDevAttrMultiProcessorCount, index_)),
      max_shared_bytes_(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, index_)),
      stream_(make_stream()) {
  follow(stream(), /*leader=*/nullptr);
}

void Device::select() const {
  check(cudaSetDevice(index_), "opening the GPU");
}

std::shared_ptr<void> Device::allocate(std::int64_t bytes) {
  return budget_.track(bytes, [&](std::int64_t size) { return pool_.allocate(size, stream_); });
}

void Device::fill(void* target, std::uint8_t byte, std::int64_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(target, byte, bytes, stream()), "filling memory");
}

}  // namespace cuda

bool is_usable_gpu(int index) {
  try {
    cuda::refuse_forked_child();
    return cuda::why_unusable({.compute_capability = cuda::capability_of(index)}).empty();
  } catch (const ResourceError&) {
    return false;
  }
}

CardProperties card_properties(int index) {
  const auto read = [&](cudaDeviceAttr which) -> double { return cuda::attribute(which, index); };
  // Clocks are given in kilohertz, and memory moves its bus's width twice in each of its cycles.
  return {.compute_capability = cuda::capability_of(index),
          .multiprocessors = read(cudaDevAttrMultiProcessorCount),
          .hertz = 1e3 * read(cudaDevAttrClockRate),
          .bytes_a_second =
              2e3 * read(cudaDevAttrMemoryClockRate) * read(cudaDevAttrGlobalMemoryBusWidth) / 8};
}

bool is_on_gpu(const void* memory, int index) {
  cudaPointerAttributes attributes{};
  cuda::check(cudaPointerGetAttributes(&attributes, memory), "looking up a pointer");
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == index);
}

GpuSearch find_gpus() {
  try {
    return cuda::search_gpus();
  } catch (const ResourceError& error) {
    return {.why_none = error.problem().cause};
  }
}

}  // namespace covey
