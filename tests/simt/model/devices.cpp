// The runtime's errors and its description of the devices.
#include <utility>

#include "tests/simt/model/state.hpp"

namespace {

thread_local int chosen_device = 0;
thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  const char* name;
  const char* description;
};

ErrorText text_of(cudaError_t error) {
#define SIMT_ERROR(name, description) \
  case name:                          \
    return {#name, description};
  switch (error) {
    SIMT_ERROR(cudaSuccess, "no error")
    SIMT_ERROR(cudaErrorInvalidValue, "invalid argument")
    SIMT_ERROR(cudaErrorMemoryAllocation, "out of memory")
    SIMT_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument")
    SIMT_ERROR(cudaErrorInsufficientDriver,
               "CUDA driver version is insufficient for CUDA runtime version")
    SIMT_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function")
    SIMT_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected")
    SIMT_ERROR(cudaErrorInvalidDevice, "invalid device ordinal")
    SIMT_ERROR(cudaErrorNoKernelImageForDevice,
               "no kernel image is available for execution on the device")
    SIMT_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle")
    SIMT_ERROR(cudaErrorIllegalState, "not possible in this state")
    SIMT_ERROR(cudaErrorNotReady, "device not ready")
    SIMT_ERROR(cudaErrorStreamCaptureUnsupported, "not allowed during a capture")
    SIMT_ERROR(cudaErrorStreamCaptureInvalidated, "an earlier error broke the capture")
    SIMT_ERROR(cudaErrorStreamCaptureUnmatched, "the capture began on another stream")
    SIMT_ERROR(cudaErrorStreamCaptureUnjoined, "a branch of the capture was not joined")
    SIMT_ERROR(cudaErrorStreamCaptureIsolation, "a capture depends on work outside it")
    SIMT_ERROR(cudaErrorStreamCaptureImplicit, "the default stream depends on a capture")
    SIMT_ERROR(cudaErrorCapturedEvent, "the event was recorded in a capture")
  }
#undef SIMT_ERROR
  return {"unrecognized error code", "unrecognized error code"};
}

bool exists(int device) {
  return device >= 0 && device < simt::machine().devices;
}

}  // namespace

int simt::current_device() {
  return chosen_device;
}

cudaError_t simt::refuse(cudaError_t error) {
  return last_error = error;
}

cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
  return last_error;
}

const char* cudaGetErrorName(cudaError_t error) {
  return text_of(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
  return text_of(error).description;
}

cudaError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  // The real runtime can leave the count unwritten when it fails.
  if (!exists(0)) return simt::refuse(cudaErrorNoDevice);
  *count = simt::machine().devices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  if (!exists(0)) return simt::refuse(cudaErrorNoDevice);
  *device = chosen_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!exists(device)) return simt::refuse(cudaErrorInvalidDevice);
  chosen_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!exists(device)) return simt::refuse(cudaErrorInvalidDevice);
  const simt::Machine& machine = simt::machine();
  const auto shared_bytes = static_cast<std::size_t>(machine.shared_bytes);
  const bool is_turing = machine.compute_capability < 80;
  *properties = {
      .name = "Emulated GPU",
      .totalGlobalMem = static_cast<std::size_t>(machine.memory_bytes),
      .sharedMemPerBlock = simt::default_shared_bytes,
      .sharedMemPerBlockOptin = shared_bytes,
      // From Ampere on, the driver keeps 1 KB for each block.
      .sharedMemPerMultiprocessor = shared_bytes + (is_turing ? 0 : 1024),
      .major = machine.compute_capability / 10,
      .minor = machine.compute_capability % 10,
      .multiProcessorCount = machine.multiprocessors,
      .maxThreadsPerBlock = simt::max_block_threads,
      .maxThreadsPerMultiProcessor = is_turing ? 1024 : 1536,
      .l2CacheSize = 4 << 20,
      .warpSize = 32,
  };
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp properties{};
  if (const cudaError_t error = cudaGetDeviceProperties(&properties, device)) return error;
  const auto answer = [&](auto field) {
    *value = static_cast<int>(field);
    return cudaSuccess;
  };
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock:
      return answer(properties.maxThreadsPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return answer(properties.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return answer(properties.sharedMemPerBlockOptin);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return answer(properties.sharedMemPerMultiprocessor);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return answer(properties.maxThreadsPerMultiProcessor);
    case cudaDevAttrMultiProcessorCount:
      return answer(properties.multiProcessorCount);
    case cudaDevAttrComputeCapabilityMajor:
      return answer(properties.major);
    case cudaDevAttrComputeCapabilityMinor:
      return answer(properties.minor);
    case cudaDevAttrL2CacheSize:
      return answer(properties.l2CacheSize);
    case cudaDevAttrWarpSize:
      return answer(properties.warpSize);
    case cudaDevAttrMemoryPoolsSupported:
      return answer(simt::machine().has_memory_pools);
    // An A100's.
    case cudaDevAttrClockRate:
      return answer(1'410'000);
    case cudaDevAttrMemoryClockRate:
      return answer(1'215'000);
    case cudaDevAttrGlobalMemoryBusWidth:
      return answer(5120);
  }
  return simt::refuse(cudaErrorInvalidValue);
}
