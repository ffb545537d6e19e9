#include "kernels/cuda/scan.hpp"

#include <cub/block/block_scan.cuh>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/shared_memory.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 512;
constexpr int per_thread = 8;
using Scan = cub::BlockScan<std::int64_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;

// A block takes each set. There is one value for 1024 rows, so that is done sooner than the two
// launches of cub::DeviceScan would be, and needs no scratch.
__global__ void __launch_bounds__(threads) scan_kernel(std::int64_t* values, std::int64_t count) {
  values += blockIdx.x * count;
  std::int64_t before = 0;
  for (std::int64_t start = 0; start < count; start += threads * per_thread) {
    const std::int64_t first = start + threadIdx.x * per_thread;
    std::int64_t own[per_thread];
#pragma unroll
    for (int i = 0; i < per_thread; ++i) own[i] = first + i < count ? values[first + i] : 0;
    std::int64_t total = 0;
    Scan{*shared_memory<Scan::TempStorage>()}.InclusiveSum(own, own, total);
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (first + i < count) values[first + i] = before + own[i];
    }
    before += total;
    __syncthreads();
  }
}

}  // namespace

void running_totals(std::int64_t* values, std::int64_t sets, std::int64_t count,
                    cudaStream_t stream) {
  launch(scan_kernel, static_cast<unsigned>(sets), threads, sizeof(Scan::TempStorage), stream,
         values, count);
}

}  // namespace covey::cuda
