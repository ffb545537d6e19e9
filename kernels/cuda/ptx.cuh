// All of the inline PTX, so that the test harness can supply a model of each instruction.
// They need compute capability 8.0; on older cards they compile, and trap if reached.
// Below, g = lane / 4 and t = lane % 4, and a register holds two halves, the first in its low bits.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#if __CUDA_ARCH__ >= 800
#define COVEY_PTX(...) asm volatile(__VA_ARGS__)
#else
#define COVEY_PTX(...) asm volatile("trap;")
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

}  // namespace covey::cuda

#undef COVEY_PTX
