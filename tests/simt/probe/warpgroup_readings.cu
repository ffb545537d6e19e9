// Compiled for sm_90a alone.
#include "kernels/cuda/matrix_descriptor.hpp"
#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/shared_memory.cuh"
#include "tests/simt/kernels/device_array.cuh"
#include "tests/simt/probe/mma_inputs.hpp"
#include "tests/simt/probe/readings.hpp"

namespace simt {
namespace {

using namespace covey::cuda;

constexpr int octet_words = 64;
static_assert(MmaChain::warps == 8, "each warp of a chain gives eight of the 64 columns");

/// Each warp has the A of one of the chain's warps, and B is that of all of them side by side. It
/// reports the eight columns of its own, which mma would have given it.
__global__ void multiply(const MmaRegisters* factors, const std::uint32_t* matrices,
                         const float* start, int steps, std::uint32_t* out, WarpgroupBug bug) {
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  auto* tile = shared_memory<std::uint32_t>();
  const std::uint64_t descriptor = describe_matrices(shared_address(tile), 128, 4 * octet_words);
  float d[32];
#pragma unroll
  for (int i = 0; i < 32; ++i) d[i] = start[4 * threadIdx.x + i % 4];
  for (int step = 0; step < steps; ++step) {
    MmaRegisters mine = factors[32 * (warp * steps + step) + lane];
    if (threadIdx.x < 128) {
      cp_async_16(tile + 4 * threadIdx.x, matrices + 8 * octet_words * step + 4 * threadIdx.x);
    }
    cp_async_commit();
    cp_async_wait<0>();
    if (bug != WarpgroupBug::no_proxy_fence) fence_async_proxy();
    __syncthreads();
    pin_registers(d);
    pin_registers(mine.a);
#ifdef __CUDACC__  // ptxas would serialise a wgmma among such branches
    wgmma_fence();
    wgmma_m64n64k16(d, mine.a, descriptor);
    wgmma_commit();
    wgmma_wait();
#else
    if (bug != WarpgroupBug::one_warp_skips || warp != 1) {
      if (bug != WarpgroupBug::no_fence) wgmma_fence();
      wgmma_m64n64k16(d, mine.a, descriptor);
      if (bug != WarpgroupBug::no_commit) wgmma_commit();
      if (bug == WarpgroupBug::operand_changed) ++mine.a[0];
      if (bug == WarpgroupBug::sum_written) d[0] = 0;
      if (bug != WarpgroupBug::no_wait) wgmma_wait();
    }
#endif
    pin_registers(d);
    __syncthreads();
  }
#pragma unroll
  for (unsigned i = 0; i < 32; ++i) {
    if (i / 4 != warp) continue;
    out[4 * threadIdx.x + i % 4] = isnan(d[i]) ? 0x7fffffffU : __float_as_uint(d[i]);
  }
}

}  // namespace

Words run_by_warpgroups(const MmaChain& chain, WarpgroupBug bug) {
  // A lane's register r of B is word `lane` of that matrix.
  Words words;
  for (int step = 0; step < chain.steps; ++step) {
    for (int i = 0; i < MmaChain::warps * octet_words; ++i) {
      words.push_back(
          chain.factors[32 * (i / octet_words * chain.steps + step) + i % 32].b[i / 32 % 2]);
    }
  }
  const DeviceArray<MmaRegisters> factors{chain.factors};
  const DeviceArray<std::uint32_t> matrices{words};
  const DeviceArray<float> start{chain.start};
  const DeviceArray<std::uint32_t> out(chain.start.size());
  launch(multiply, 1, 32 * MmaChain::warps, sizeof(std::uint32_t) * MmaChain::warps * octet_words,
         nullptr, factors.data(), matrices.data(), start.data(), chain.steps, out.data(), bug);
  return out.download();
}

}  // namespace simt
