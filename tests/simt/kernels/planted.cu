#include <cuda_fp16.h>

#include <numeric>

#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/shared_memory.cuh"
#include "tests/simt/kernels/device_array.cuh"
#include "tests/simt/kernels/planted.hpp"

namespace simt {
namespace {

using namespace covey::cuda;

constexpr int threads = 64;
constexpr int last = threads - 1;

/// Without its bug, each of these kernels sets out[t] = in[63 - t], in one block of 64 threads.
using Reverse = void (*)(const int* in, int* out, bool bug);

__global__ void missing_barrier(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>();
  tile[threadIdx.x] = in[threadIdx.x];
  if (!bug) __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
}

__global__ void refill_without_barrier(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>();
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
  if (!bug) __syncthreads();
  tile[threadIdx.x] = in[threadIdx.x];  // the same value, so only the tracer can tell
}

__global__ void missing_warp_barrier(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>();
  tile[threadIdx.x] = in[threadIdx.x ^ 32];
  if (!bug) __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x ^ 31];
}

__global__ void warp_barrier_for_block(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>();
  tile[threadIdx.x] = in[threadIdx.x];
  bug ? __syncwarp() : __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
}

__global__ void divergent_barrier(const int* in, int* out, bool bug) {
  if (bug && threadIdx.x < 32) {  // NOLINT(bugprone-branch-clone)
    __syncthreads();
  } else {
    __syncthreads();
  }
  out[threadIdx.x] = in[last - threadIdx.x];
}

__global__ void shuffle_skipped_by_a_lane(const int* in, int* out, bool bug) {
  int value = in[threadIdx.x ^ 32];
  if (!bug || threadIdx.x != 5) value = __shfl_xor_sync(~0U, value, 31);
  __syncthreads();
  out[threadIdx.x] = value;
}

__global__ void caller_outside_mask(const int* in, int* out, bool bug) {
  __syncwarp(bug ? 0xffffU : ~0U);
  out[threadIdx.x] = in[last - threadIdx.x];
}

__global__ void source_outside_mask(const int* in, int* out, bool bug) {
  const unsigned half_warp = 0xffffU << (threadIdx.x & 16);
  out[threadIdx.x] = __shfl_xor_sync(bug ? half_warp : ~0U, in[threadIdx.x ^ 32], 31);
}

__global__ void write_past_end(const int* in, int* out, bool bug) {
  out[threadIdx.x + bug] = in[last - threadIdx.x];
}

__global__ void write_before_start(const int* in, int* out, bool bug) {
  out[static_cast<int>(threadIdx.x) - bug] = in[last - threadIdx.x];
}

__global__ void read_past_end(const int* in, int* out, bool bug) {
  out[threadIdx.x] = in[last - threadIdx.x + bug];
}

__global__ void shared_past_end(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>() + bug;
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
}

__global__ void unwritten_shared(const int* in, int* out, bool bug) {
  int* tile = shared_memory<int>();
  if (!bug || threadIdx.x != 7) tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
}

__global__ void unwritten_global(const int* in, int* out, bool bug) {
  out[threadIdx.x] = in[last - threadIdx.x] + (bug ? out[threadIdx.x] : 0);
}

__global__ void misaligned_vector(const int* in, int* out, bool bug) {
  if (threadIdx.x >= 16) return;
  const int4 four =
      *reinterpret_cast<const int4*>(in + 4 * threadIdx.x + (bug && threadIdx.x == 3));
  reinterpret_cast<int4*>(out)[15 - threadIdx.x] = make_int4(four.w, four.z, four.y, four.x);
}

__global__ void plain_add_among_atomics(const int* in, int* out, bool bug) {
  out[threadIdx.x] = threadIdx.x == 0 ? in[last] - threads : in[last - threadIdx.x];
  __syncthreads();
  if (bug && threadIdx.x == 9) {
    ++out[0];
  } else {
    atomicAdd(out, 1);
  }
}

enum class CopyBug : std::uint8_t {
  no_wait,
  no_commit,
  waits_for_too_few,
  no_barrier,
  source_changed,
  misaligned
};

template <CopyBug Bug>
__global__ void async_copy(const int* in, int* out, bool bug) {
  const auto has = [&](CopyBug which) { return bug && Bug == which; };
  int* tile = shared_memory<int>();
  const unsigned first = 4 * threadIdx.x;
  if (first < threads) cp_async_16(tile + first, in + first + has(CopyBug::misaligned));
  if (has(CopyBug::source_changed) && threadIdx.x == 0) const_cast<int*>(in)[0] = 0;
  if (!has(CopyBug::no_commit)) cp_async_commit();
  if (has(CopyBug::waits_for_too_few)) {
    cp_async_wait<1>();
  } else if (!has(CopyBug::no_wait)) {
    cp_async_wait<0>();
  }
  if (!has(CopyBug::no_barrier)) __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x];
}

/// Multiplies `in`, as the first 8 rows of a matrix of 8 columns, by a matrix that mirrors them.
__global__ void wrong_fragment_layout(const int* in, int* out, bool bug) {
  if (threadIdx.x >= 32) return;
  const unsigned g = threadIdx.x / 4;
  const unsigned t = threadIdx.x % 4;
  const auto pair = [](int low, int high) {
    return __half_as_ushort(__float2half(low)) | __half_as_ushort(__float2half(high)) << 16U;
  };
  std::uint32_t a[4] = {};
  a[0] = bug ? pair(in[8 * g + t], in[8 * g + t + 4])  // the layout of tf32
             : pair(in[8 * g + 2 * t], in[8 * g + 2 * t + 1]);
  std::uint32_t b[2] = {};
  b[0] = pair(2 * t == 7 - g, 2 * t + 1 == 7 - g);
  float d[4] = {};
  mma_m16n8k16(d, a, b);
  for (int i = 0; i < 2; ++i) out[8 * (7 - g) + 2 * t + i] = static_cast<int>(d[i]);
}

/// Two blocks each copy a half to `out`, and the one that ends last reverses it.
__global__ void missing_fence(const int* in, int* out, int* finished, bool bug) {
  const unsigned mine = 32 * blockIdx.x + threadIdx.x;
  out[mine] = in[mine];
  if (!bug) __threadfence();
  __syncthreads();
  if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(finished, 1) == 1)) return;
  const int low = __ldcg(out + threadIdx.x);
  out[threadIdx.x] = __ldcg(out + last - threadIdx.x);
  out[last - threadIdx.x] = low;
}

std::vector<int> input() {
  std::vector<int> values(threads);
  std::iota(values.begin(), values.end(), 100);
  return values;
}

bool is_reversed(const std::vector<int>& values) {
  return std::vector(values.rbegin(), values.rend()) == input();
}

struct Arrays {
  DeviceArray<int> in{input()};
  DeviceArray<int> out{threads};

  void reverse(Reverse kernel, bool bug, cudaStream_t stream = nullptr) const {
    launch(kernel, 1, threads, out.bytes(), stream, in.data(), out.data(), bug);
  }
};

template <Reverse Kernel>
bool run(bool bug) {
  const Arrays arrays;
  arrays.reverse(Kernel, bug);
  return is_reversed(arrays.out.download());
}

bool run_missing_fence(bool bug) {
  const Arrays arrays;
  const DeviceArray<int> finished{std::vector{0}};
  launch(missing_fence, 2, 32, 0, nullptr, arrays.in.data(), arrays.out.data(), finished.data(),
         bug);
  return is_reversed(arrays.out.download());
}

bool missing_stream_wait(bool bug) {
  const Arrays arrays;
  arrays.reverse(missing_barrier, false);
  std::vector<int> values(threads);
  cudaMemcpyAsync(values.data(), arrays.out.data(), arrays.out.bytes(), cudaMemcpyDeviceToHost);
  if (!bug) cudaStreamSynchronize(nullptr);
  return is_reversed(values);
}

bool missing_event_wait(bool bug) {
  const Arrays arrays;
  cudaStream_t stream = nullptr;
  cudaEvent_t done = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreate(&done);
  arrays.reverse(missing_barrier, false, stream);
  cudaEventRecord(done, stream);
  if (!bug) cudaStreamWaitEvent(nullptr, done);
  const bool is_right = is_reversed(arrays.out.download());
  cudaEventDestroy(done);
  cudaStreamDestroy(stream);
  return is_right;
}

bool pinned_buffer_reused(bool bug) {
  const Arrays arrays;
  int* pinned = nullptr;
  cudaMallocHost(&pinned, arrays.in.bytes());
  std::iota(pinned, pinned + threads, 100);
  cudaMemcpyAsync(arrays.in.data(), pinned, arrays.in.bytes(), cudaMemcpyHostToDevice);
  if (!bug) cudaStreamSynchronize(nullptr);
  pinned[0] = 0;
  arrays.reverse(missing_barrier, false);
  cudaFreeHost(pinned);
  return is_reversed(arrays.out.download());
}

bool host_reads_device(bool bug) {
  const Arrays arrays;
  return (bug ? arrays.in.data()[1] : arrays.in.download()[1]) == 101;
}

bool kernel_reads_host(bool bug) {
  const Arrays arrays;
  const std::vector<int> host = input();
  launch(missing_barrier, 1, threads, arrays.out.bytes(), nullptr,
         bug ? host.data() : arrays.in.data(), arrays.out.data(), false);
  return is_reversed(arrays.out.download());
}

bool copy_past_end(bool bug) {
  const Arrays arrays;
  cudaMemcpy(arrays.out.data() + bug, arrays.in.data(), arrays.in.bytes(), cudaMemcpyDefault);
  return arrays.out.download() == input();
}

// Reports must name this file's lines.
#define AT ".*planted.cu:[0-9]+"
#define BOTH(report) report, report
const PlantedBug bugs[] = {
    {"missing_barrier", run<missing_barrier>, wrong_results, "(race|unwritten)" AT},
    {"refill_without_barrier", run<refill_without_barrier>, nullptr, "race" AT AT},
    {"missing_warp_barrier", run<missing_warp_barrier>, wrong_results, "(race|unwritten)" AT},
    {"warp_barrier_for_block", run<warp_barrier_for_block>, wrong_results, "(race|unwritten)" AT},
    {"divergent_barrier", run<divergent_barrier>, BOTH("divergent barrier" AT AT)},
    {"shuffle_skipped_by_a_lane", run<shuffle_skipped_by_a_lane>, BOTH("deadlock" AT AT)},
    {"caller_outside_mask", run<caller_outside_mask>, BOTH("missing from the mask" AT)},
    {"source_outside_mask", run<source_outside_mask>, BOTH("outside the mask" AT)},
    {"write_past_end", run<write_past_end>, BOTH("out of bounds: byte 256 of 256.*device" AT)},
    {"write_before_start", run<write_before_start>, BOTH("out of bounds: byte -4 of 256")},
    {"read_past_end", run<read_past_end>, BOTH("out of bounds: byte 256 of 256.*device" AT)},
    {"shared_past_end", run<shared_past_end>, BOTH("out of bounds: byte 256 of 256.*shared" AT)},
    {"unwritten_shared", run<unwritten_shared>, wrong_results, "unwritten memory: byte 28 " AT},
    {"unwritten_global", run<unwritten_global>, BOTH(wrong_results)},
    {"misaligned_vector", run<misaligned_vector>, BOTH("misaligned" AT)},
    {"plain_add_among_atomics", run<plain_add_among_atomics>, nullptr, "race" AT AT},
    {"copy_without_wait", run<async_copy<CopyBug::no_wait>>, wrong_results, "before the wait" AT},
    {"copy_without_commit", run<async_copy<CopyBug::no_commit>>, wrong_results, "before the wait"},
    {"copy_left_pending", run<async_copy<CopyBug::waits_for_too_few>>, wrong_results,
     "before the wait"},
    {"copy_without_barrier", run<async_copy<CopyBug::no_barrier>>, wrong_results,
     "(race|unwritten)" AT},
    {"copy_source_changed", run<async_copy<CopyBug::source_changed>>, BOTH("source.*changed" AT)},
    {"copy_misaligned", run<async_copy<CopyBug::misaligned>>, BOTH("cp.async is misaligned" AT)},
    {"wrong_fragment_layout", run<wrong_fragment_layout>, BOTH(wrong_results)},
    {"missing_fence", run_missing_fence, nullptr, "race.*another block with no __threadfence" AT},
    {"missing_stream_wait", missing_stream_wait, BOTH(wrong_results)},
    {"missing_event_wait", missing_event_wait, BOTH(wrong_results)},
    {"pinned_buffer_reused", pinned_buffer_reused, BOTH(wrong_results)},
    {"host_reads_device", host_reads_device, BOTH("the host touched device memory" AT)},
    {"kernel_reads_host", kernel_reads_host, nullptr, "not device memory" AT},
    {"copy_past_end", copy_past_end, BOTH("copy of 256 bytes out of bounds" AT)},
};
#undef BOTH
#undef AT

}  // namespace

std::span<const PlantedBug> planted_bugs() {
  return bugs;
}

}  // namespace simt
