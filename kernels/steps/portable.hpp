// What code shared by the host and the device needs from each of them.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define COVEY_HD __host__ __device__ __forceinline__
#else
#define COVEY_HD inline
#endif

namespace covey {

/// The most iterations that are queued before the host looks.
inline constexpr int max_burst = 32;

COVEY_HD constexpr double clamped(double value, double low, double high) {
  const double raised = value < low ? low : value;
  return raised > high ? high : raised;
}

COVEY_HD constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

COVEY_HD constexpr std::int64_t round_up(std::int64_t a, std::int64_t multiple) {
  return ceil_div(a, multiple) * multiple;
}

template <class To, class From>
COVEY_HD To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Returns the value before the addition.
COVEY_HD std::int64_t atomic_add(std::int64_t* target, std::int64_t value) {
#ifdef __CUDA_ARCH__
  return static_cast<std::int64_t>(atomicAdd(reinterpret_cast<unsigned long long*>(target),
                                             static_cast<unsigned long long>(value)));
#else
  return std::atomic_ref{*target}.fetch_add(value, std::memory_order_relaxed);
#endif
}

/// The upper half of the 128-bit product.
COVEY_HD std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64);
#endif
}

}  // namespace covey
