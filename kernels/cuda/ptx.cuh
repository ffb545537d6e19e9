// All of the inline PTX, so that the test harness can supply a model of each instruction.
// They need compute capability 8.0, or for wgmma sm_90a; elsewhere they compile, and trap.
// Below, g = lane / 4 and t = lane % 4, and a register holds two halves, the first in its low bits.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#if __CUDA_ARCH__ >= 800
#define COVEY_PTX(...) asm volatile(__VA_ARGS__)
#else
#define COVEY_PTX(...) asm volatile("trap;")
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define COVEY_HOPPER_PTX(...) asm volatile(__VA_ARGS__)
#else
#define COVEY_HOPPER_PTX(...) asm volatile("trap;")
#endif

namespace covey::cuda {

__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// D[16, 8] += A[16, 16] B[16, 8] from float16 inputs, by a whole warp. The sums are truncated.
///   a[r] holds A[g + 8 (r % 2)][2 t + 8 (r / 2)] and the next column,
///   b[r] holds B[2 t + 8 r][g] and the next row,
///   d[r] is D[g + 8 (r / 2)][2 t + r % 2].
__device__ __forceinline__ void mma_m16n8k16(float (&d)[4], const std::uint32_t (&a)[4],
                                             const std::uint32_t (&b)[2]) {
  COVEY_PTX(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : "+f"(d[0]),
      "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]),
      "r"(b[1]));
}

/// Loads four 8 x 8 matrices of halves, by a whole warp. Lane 8 j + i points at row i of matrix j
/// (16 aligned bytes); r[j] receives that matrix's elements [g][2 t] and [g][2 t + 1].
__device__ __forceinline__ void ldmatrix_x4(std::uint32_t (&r)[4], const void* shared_row) {
  COVEY_PTX("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(r[0]),
            "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(shared_address(shared_row)) : "memory");
}

/// Starts a copy of 16 aligned bytes, of which those past `source_bytes` become zero.
__device__ __forceinline__ void cp_async_16(void* shared, const void* global,
                                            int source_bytes = 16) {
  COVEY_PTX("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(shared_address(shared)),
            "l"(__cvta_generic_to_global(global)), "r"(source_bytes) : "memory");
}

/// Makes a group, even an empty one, of the copies that this thread started since the last commit.
__device__ __forceinline__ void cp_async_commit() {
  COVEY_PTX("cp.async.commit_group;" : : : "memory");
}

/// Waits for all of this thread's groups but the newest `Pending`. Other threads may read the data
/// only after a barrier that follows.
template <int Pending>
__device__ __forceinline__ void cp_async_wait() {
  COVEY_PTX("cp.async.wait_group %0;" : : "n"(Pending) : "memory");
}

/// Starts D[64, 64] += A[64, 16] B[16, 64] from float16 inputs, by four warps in a row. Each has 16
/// rows: `a` is as for mma, and so is d[4 j] to d[4 j + 3] for columns 8 j on. `b` is from
/// `describe_matrices`. None of the three may change, nor `d` be read, before `wgmma_wait`.
__device__ __forceinline__ void wgmma_m64n64k16(float (&d)[32], const std::uint32_t (&a)[4],
                                                std::uint64_t b) {
  // clang-format off
  COVEY_HOPPER_PTX(
      "{ .reg .pred adds; setp.ne.b32 adds, 1, 0;"
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
      "{%32, %33, %34, %35}, %36, adds, 1, 1, 0; }"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),
        "+f"(d[6]), "+f"(d[7]), "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]),
        "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15]), "+f"(d[16]), "+f"(d[17]),
        "+f"(d[18]), "+f"(d[19]), "+f"(d[20]), "+f"(d[21]), "+f"(d[22]), "+f"(d[23]),
        "+f"(d[24]), "+f"(d[25]), "+f"(d[26]), "+f"(d[27]), "+f"(d[28]), "+f"(d[29]),
        "+f"(d[30]), "+f"(d[31])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b)
      : "memory");
  // clang-format on
}

/// Must come between any other use of a wgmma's registers and that wgmma.
__device__ __forceinline__ void wgmma_fence() {
  COVEY_HOPPER_PTX("wgmma.fence.sync.aligned;" : : : "memory");
}

__device__ __forceinline__ void wgmma_commit() {
  COVEY_HOPPER_PTX("wgmma.commit_group.sync.aligned;" : : : "memory");
}

/// Waits for every wgmma that has been committed.
__device__ __forceinline__ void wgmma_wait() {
  COVEY_HOPPER_PTX("wgmma.wait_group.sync.aligned 0;" : : : "memory");
}

/// Lets wgmma see what this thread has put in shared memory, once a barrier has followed.
__device__ __forceinline__ void fence_async_proxy() {
  COVEY_HOPPER_PTX("fence.proxy.async.shared::cta;" : : : "memory");
}

/// No instruction: the compiler must have the values in registers here, and forgets what they are.
template <int Count>
__device__ __forceinline__ void pin_registers(float (&values)[Count]) {
#pragma unroll
  for (float& value : values) asm volatile("" : "+f"(value) : : "memory");
}

template <int Count>
__device__ __forceinline__ void pin_registers(std::uint32_t (&values)[Count]) {
#pragma unroll
  for (std::uint32_t& value : values) asm volatile("" : "+r"(value) : : "memory");
}

}  // namespace covey::cuda

#undef COVEY_HOPPER_PTX
#undef COVEY_PTX
