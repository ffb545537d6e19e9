// Stands in for CUDA's header: storage and conversions, but no arithmetic in half precision.
#pragma once

#include <cuda_runtime.h>

#include "tests/simt/device/half.hpp"

// The names are CUDA's.
// NOLINTBEGIN(bugprone-reserved-identifier)

struct __half {
  std::uint16_t bits;

  __half() = default;
  __half(double value) : bits(simt::half_bits(value)) {}
  operator float() const { return simt::half_value(bits); }
};

struct alignas(4) __half2 {
  __half x, y;
};

using half = __half;
using half2 = __half2;

// clang-format off
inline __half __float2half(float a) { return a; }
inline __half __float2half_rn(float a) { return a; }
inline __half __double2half(double a) { return a; }
inline float __half2float(__half a) { return a; }
inline unsigned short __half_as_ushort(__half a) { return a.bits; }
inline __half __ushort_as_half(unsigned short a) { return std::bit_cast<__half>(a); }
inline __half2 __halves2half2(__half low, __half high) { return {low, high}; }
inline __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
inline __half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
inline float2 __half22float2(__half2 a) { return {a.x, a.y}; }
inline __half __low2half(__half2 a) { return a.x; }
inline __half __high2half(__half2 a) { return a.y; }
inline float __low2float(__half2 a) { return a.x; }
inline float __high2float(__half2 a) { return a.y; }
// clang-format on

// NOLINTEND(bugprone-reserved-identifier)
