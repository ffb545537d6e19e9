// How threads find their work and share it within a warp. Blocks are one-dimensional.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace covey::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

__device__ __forceinline__ int thread_in_block() {
  return static_cast<int>(threadIdx.x);
}
__device__ __forceinline__ int threads_in_block() {
  return static_cast<int>(blockDim.x);
}
__device__ __forceinline__ int lane_in_warp() {
  return static_cast<int>(threadIdx.x % warp_size);
}
__device__ __forceinline__ int warp_in_block() {
  return static_cast<int>(threadIdx.x / warp_size);
}
__device__ __forceinline__ std::int64_t thread_in_grid() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ std::int64_t threads_in_grid() {
  return std::int64_t{gridDim.x} * blockDim.x;
}

template <class T>
__device__ __forceinline__ T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
__device__ __forceinline__ T larger(T a, T b) {
  return a < b ? b : a;
}

/// Combines the values of each `Lanes` neighbours, the farthest apart first, and gives all of them
/// the result. The whole warp calls it.
template <int Lanes, class T, class Combine>
__device__ __forceinline__ T combine_lanes(T value, Combine combine) {
#pragma unroll
  for (int apart = Lanes / 2; apart > 0; apart /= 2) {
    value = combine(value, __shfl_xor_sync(whole_warp, value, apart));
  }
  return value;
}

template <int Lanes = warp_size, class T>
__device__ __forceinline__ T sum_lanes(T value) {
  return combine_lanes<Lanes>(value, [](T a, T b) { return a + b; });
}

template <class T>
__device__ __forceinline__ T largest_in_warp(T value) {
  return combine_lanes<warp_size>(value, [](T a, T b) { return larger(a, b); });
}

/// How many lanes below this one have their bit in `votes`.
__device__ __forceinline__ int rank_in(unsigned votes) {
  return __popc(votes & ((1U << lane_in_warp()) - 1));
}

/// For values that are not negative, and so ordered as their bits are.
__device__ __forceinline__ void raise_to(float* target, float value) {
  atomicMax(reinterpret_cast<unsigned*>(target), __float_as_uint(value));
}

/// Lengthens a list in global memory, and returns the first new place. The whole warp calls it.
__device__ __forceinline__ int claim_places(int* length, int count) {
  return __shfl_sync(whole_warp, lane_in_warp() == 0 ? atomicAdd(length, count) : 0, 0);
}

/// Adds `item` to a list in global memory if it is `wanted`. The whole warp calls it.
template <class Item>
__device__ __forceinline__ void append(bool wanted, const Item& item, Item* list, int* count) {
  const unsigned votes = __ballot_sync(whole_warp, wanted);
  if (votes == 0) return;
  const int place = claim_places(count, __popc(votes)) + rank_in(votes);
  if (wanted) list[place] = item;
}

/// A constant that the compiler cannot see through. An instruction takes only one literal, so
/// `with_low_bits` is a single one only if its mask is in a register.
__device__ __forceinline__ unsigned in_register(unsigned constant) {
  return constant * blockDim.z;
}

__device__ __forceinline__ unsigned with_low_bits(unsigned bits, unsigned mask, unsigned low) {
  return (bits & ~mask) | low;
}

/// Visits the items below `count`, `Lanes` threads to each, as visit(active, item). Whole warps
/// make every call, so `visit` may shuffle; threads past the end get the last item, and `active`
/// false.
template <int Lanes, class Visit>
__device__ __forceinline__ void for_each_in_groups(std::int64_t count, Visit visit) {
  const std::int64_t step = threads_in_grid() / Lanes;
  for (std::int64_t first = (thread_in_grid() - lane_in_warp()) / Lanes; first < count;
       first += step) {
    const std::int64_t item = first + lane_in_warp() / Lanes;
    visit(item < count, smaller(item, count - 1));
  }
}

/// Work that few lanes have at a time, saved up in shared memory until it fills the warp.
template <class Item>
class WarpQueue {
 public:
  __device__ explicit WarpQueue(Item* items) : items_(items) {}

  /// The whole warp calls it.
  __device__ __forceinline__ void push(bool wanted, const Item& item) {
    const unsigned votes = __ballot_sync(whole_warp, wanted);
    if (wanted) items_[count_ + rank_in(votes)] = item;
    count_ += __popc(votes);
  }

  /// Calls visit(active, item), `Lanes` threads to an item, while that keeps all lanes busy; with
  /// `to_the_end`, until nothing is left.
  template <int Lanes, class Visit>
  __device__ __forceinline__ void drain(bool to_the_end, Visit visit) {
    constexpr int batch = warp_size / Lanes;
    while (count_ >= (to_the_end ? 1 : batch)) {
      const int taken = smaller(count_, batch);
      count_ -= taken;
      const int slot = lane_in_warp() / Lanes;
      __syncwarp();
      const Item item = items_[count_ + smaller(slot, taken - 1)];
      __syncwarp();
      visit(slot < taken, item);
    }
  }

 private:
  Item* items_;
  int count_ = 0;
};

}  // namespace covey::cuda
