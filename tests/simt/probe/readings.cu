#include <cuda_fp16.h>

#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/shared_memory.cuh"
#include "tests/simt/kernels/device_array.cuh"
#include "tests/simt/probe/mma_inputs.hpp"
#include "tests/simt/probe/readings.hpp"

namespace simt {
namespace {

using namespace covey::cuda;

/// Which NaN a card gives is no part of the model.
__device__ std::uint32_t bits_of(float value) {
  return isnan(value) ? 0x7fffffffU : __float_as_uint(value);
}

__global__ void multiply(const MmaRegisters* factors, const float* start, int steps,
                         std::uint32_t* out) {
  const unsigned first = 4 * (32 * blockIdx.x + threadIdx.x);
  float d[4] = {start[first], start[first + 1], start[first + 2], start[first + 3]};
  for (int step = 0; step < steps; ++step) {
    const MmaRegisters mine = factors[32 * (blockIdx.x * steps + step) + threadIdx.x];
    mma_m16n8k16(d, mine.a, mine.b);
  }
  for (int i = 0; i < 4; ++i) out[first + i] = bits_of(d[i]);
}

/// The kernels below run as one warp. `in` holds `input_words` words whose halves all differ, and
/// each lane writes up to `lane_words` words.
constexpr int input_words = 512;
constexpr int lane_words = 24;
using WarpProbe = void (*)(const std::uint32_t* in, std::uint32_t* out);

__global__ void load_matrices(const std::uint32_t* in, std::uint32_t* out) {
  auto* tile = shared_memory<std::uint32_t>();
  for (unsigned i = threadIdx.x; i < input_words; i += 32) tile[i] = in[i];
  __syncwarp();
  std::uint32_t fragment[4];
  ldmatrix_x4(fragment, tile + 4 * (37 * threadIdx.x % (input_words / 4)));
  for (int i = 0; i < 4; ++i) out[lane_words * threadIdx.x + i] = fragment[i];
}

/// Two groups with an empty one between them, of every size from 0 to 16 bytes.
__global__ void copy_in_groups(const std::uint32_t* in, std::uint32_t* out) {
  auto* tile = shared_memory<std::uint32_t>();
  const unsigned mine = 8 * threadIdx.x;
  for (int i = 0; i < 8; ++i) tile[mine + i] = 0xabababab;
  __syncwarp();
  cp_async_16(tile + mine, in + mine, static_cast<int>(threadIdx.x % 17));
  cp_async_commit();
  cp_async_commit();
  cp_async_16(tile + mine + 4, in + mine + 4);
  cp_async_commit();
  cp_async_wait<2>();
  for (int i = 0; i < 4; ++i) out[lane_words * threadIdx.x + i] = tile[mine + i];
  cp_async_wait<0>();
  __syncwarp();
  for (int i = 4; i < 8; ++i) out[lane_words * threadIdx.x + i] = tile[(mine ^ 8) + i];
}

__global__ void shuffle_and_vote(const std::uint32_t* in, std::uint32_t* out) {
  const std::uint32_t value = in[threadIdx.x];
  out += lane_words * threadIdx.x;
  for (int width = 2; width <= 32; width *= 4) {
    *out++ = __shfl_sync(~0U, value, static_cast<int>(7 * threadIdx.x), width);
    *out++ = __shfl_up_sync(~0U, value, 3, width);
    *out++ = __shfl_down_sync(~0U, value, 3, width);
    *out++ = __shfl_xor_sync(~0U, value, 9, width);
  }
  *out++ = __ballot_sync(~0U, value % 3 == 0);
  *out++ = __any_sync(~0U, threadIdx.x == 5);
  *out++ = __all_sync(~0U, threadIdx.x != 5);
  *out++ = __match_any_sync(~0U, value % 5);
  *out++ = __syncthreads_count(value % 3 == 0);
}

__global__ void reduce_lanes(const std::uint32_t* in, std::uint32_t* out) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const std::uint32_t value = in[threadIdx.x] * 0x9e3779b9U;
  out += lane_words * threadIdx.x;
  *out++ = __reduce_add_sync(~0U, value);
  *out++ = __reduce_min_sync(~0U, value);
  *out++ = __reduce_max_sync(~0U, static_cast<int>(value));
  *out++ = __reduce_xor_sync(0xffffU << (threadIdx.x & 16), value);
#endif
}

/// From 2^-28 to 2^36: past both ends of a half, and the upper one of an int.
__global__ void round_values(const std::uint32_t* in, std::uint32_t* out) {
  const std::uint32_t fraction = in[threadIdx.x] * 0x9e3779b9U;
  const float x = __uint_as_float((fraction & 0x807fffffU) | (99 + 2 * threadIdx.x) << 23);
  const float tie = __uint_as_float((__float_as_uint(x) & ~0x1fffU) | 0x1000U);
  out += lane_words * threadIdx.x;
  *out++ = __half_as_ushort(__float2half_rn(x));
  *out++ = __half_as_ushort(__float2half_rn(tie));
  *out++ = __half_as_ushort(__double2half(tie * (1 + 0x1p-40)));
  *out++ = bits_of(__half2float(__float2half_rn(x)));
  *out++ = __float2int_rn(x);
  *out++ = __float2uint_rd(x);
  *out++ = static_cast<std::uint32_t>(__double2ll_rn(x * 0x1p30) >> 32);
  *out++ = bits_of(__fadd_ru(x, 1.1F));
  *out++ = bits_of(__fmul_rd(x, 1.1F));
  *out++ = bits_of(__fmaf_rz(x, x, 1.1F));
  *out++ = bits_of(__fsqrt_ru(fabsf(x)));
  *out++ = bits_of(__double2float_ru(x / 3.0));
  *out++ = bits_of(__fmul_rn(x, 0x1p-120F));  // subnormal results are kept
}

Words run_warp(WarpProbe kernel) {
  Words input(input_words);
  for (std::uint32_t i = 0; i < input_words; ++i)
    input[i] = (2 * i + 0x101) | (2 * i + 0x102) << 16;
  const DeviceArray<std::uint32_t> in{input};
  const DeviceArray<std::uint32_t> out{Words(std::size_t{32} * lane_words)};
  launch(kernel, 1, 32, in.bytes(), nullptr, in.data(), out.data());
  return out.download();
}

Words run_chain(const MmaChain& chain) {
  const DeviceArray<MmaRegisters> factors{chain.factors};
  const DeviceArray<float> start{chain.start};
  const DeviceArray<std::uint32_t> out(chain.start.size());
  launch(multiply, MmaChain::warps, 32, 0, nullptr, factors.data(), start.data(), chain.steps,
         out.data());
  return out.download();
}

}  // namespace

Readings take_readings() {
  int device = 0;
  cudaDeviceProp card{};
  check(cudaGetDevice(&device), "finding a GPU");
  check(cudaGetDeviceProperties(&card, device), "reading the GPU's properties");
  Readings readings{.card = card.name, .compute_capability = 10 * card.major + card.minor};
  readings.cases["shuffles_and_votes"] = run_warp(shuffle_and_vote);
  readings.cases["rounding"] = run_warp(round_values);
  if (readings.compute_capability < 80) return readings;
  readings.cases["warp_reductions"] = run_warp(reduce_lanes);
  readings.cases["ldmatrix"] = run_warp(load_matrices);
  readings.cases["cp_async"] = run_warp(copy_in_groups);
  for (const MmaChain& chain : mma_chains()) {
    readings.cases[chain.name] = run_chain(chain);
    if (readings.compute_capability != 90) continue;
    readings.cases[std::string{"wg"} + chain.name] = run_by_warpgroups(chain);
  }
  return readings;
}

}  // namespace simt
