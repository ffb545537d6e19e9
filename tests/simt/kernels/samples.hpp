// Right kernels whose traffic, or order of running, is known.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

namespace simt {

/// One warp reads 32 values `stride` apart and writes them side by side, `launches` times.
template <class T>
void run_strided_global(int stride, int launches);

/// One warp stores to shared memory `stride` values apart.
template <class T>
void run_strided_shared(int stride);

/// One warp copies 32 rows of 16 bytes to shared rows `stride` bytes apart, and loads matrices.
void run_staged_matrices(int stride);

/// The threads of the grid, in the order in which they ran.
std::vector<int> order_of_threads(unsigned blocks, unsigned threads, std::size_t shared_bytes = 0);

void queue_addition(int* total, int amount, cudaStream_t stream);

/// What a thread finds at the destination of its cp.async of a 7 before it waits.
int peek_at_async_copy();

}  // namespace simt
