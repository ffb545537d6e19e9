#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/shared_memory.cuh"
#include "tests/simt/kernels/device_array.cuh"
#include "tests/simt/kernels/samples.hpp"

namespace simt {
namespace {

using namespace covey::cuda;

template <class T>
__global__ void strided_global(const T* in, T* out, int stride) {
  const T value = __ldg(in + threadIdx.x * stride);
  out[threadIdx.x] = value;
}

template <class T>
__global__ void strided_shared(int stride) {
  shared_memory<T>()[threadIdx.x * stride] = T{};
}

__global__ void staged_matrices(const int4* in, int stride) {
  char* row = shared_memory<char>() + threadIdx.x * stride;
  cp_async_16(row, in + threadIdx.x);
  cp_async_commit();
  cp_async_wait<0>();
  std::uint32_t fragment[4];
  ldmatrix_x4(fragment, row);
}

__global__ void take_turn(int* turn, int* order) {
  order[atomicAdd(turn, 1)] = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void add(int* total, int amount) {
  *total += amount;
}

__global__ void peek(const int* in, int* out) {
  cp_async_16(shared_memory<int>(), in, sizeof(int));
  *out = *shared_memory<int>();
}

}  // namespace

template <class T>
void run_strided_global(int stride, int launches) {
  const DeviceArray<T> in(std::size_t{32} * stride + 1);
  const DeviceArray<T> out(32);
  for (int i = 0; i < launches; ++i) {
    launch(strided_global<T>, 1, 32, 0, nullptr, in.data(), out.data(), stride);
  }
  cudaDeviceSynchronize();
}

template <class T>
void run_strided_shared(int stride) {
  launch(strided_shared<T>, 1, 32, 32 * sizeof(T) * stride, nullptr, stride);
  cudaDeviceSynchronize();
}

template void run_strided_global<float>(int, int);
template void run_strided_global<float4>(int, int);
template void run_strided_shared<float>(int);
template void run_strided_shared<double>(int);
template void run_strided_shared<float4>(int);

void run_staged_matrices(int stride) {
  const DeviceArray<int4> in(32);
  launch(staged_matrices, 1, 32, std::size_t{32} * stride, nullptr, in.data(), stride);
  cudaDeviceSynchronize();
}

std::vector<int> order_of_threads(unsigned blocks, unsigned threads, std::size_t shared_bytes) {
  const DeviceArray<int> turn{std::vector{0}};
  const DeviceArray<int> order(std::size_t{blocks} * threads);
  launch(take_turn, blocks, threads, shared_bytes, nullptr, turn.data(), order.data());
  return order.download();
}

void queue_addition(int* total, int amount, cudaStream_t stream) {
  launch(add, 1, 1, 0, stream, total, amount);
}

int peek_at_async_copy() {
  const DeviceArray<int> in{std::vector{7}};
  const DeviceArray<int> out(1);
  launch(peek, 1, 1, 16, nullptr, in.data(), out.data());
  return out.download()[0];
}

}  // namespace simt
