// CUDA's arithmetic, bit and memory intrinsics.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the overloads without std::

#include <bit>
#include <cfenv>
#include <cstdint>
#include <limits>
#include <type_traits>

// The names are CUDA's.
// NOLINTBEGIN(bugprone-reserved-identifier)

namespace simt {

/// `operation` of the operands under one of <cfenv>'s rounding modes.
template <int Mode, class Operation, class... T>
auto rounded(Operation operation, T... operands) {
  if constexpr (Mode == FE_TONEAREST) {
    return operation(operands...);
  } else {
    using Result = decltype(operation(operands...));
    // Volatile, or the compiler would move the arithmetic across the changes of mode.
    const auto pinned = [](auto value) {
      const volatile auto copy = value;
      return copy;
    };
    std::fesetround(Mode);
    const volatile Result result = operation(pinned(operands)...);
    std::fesetround(FE_TONEAREST);
    return Result{result};
  }
}

/// A GPU clamps where C++ leaves the conversion undefined.
template <class Integer>
Integer saturated(double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(whole)) return sizeof(Integer) == 8 ? static_cast<Integer>(1ULL << 63) : 0;
  if (whole <= static_cast<double>(Limits::min())) return Limits::min();
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<Integer>(whole);
}

template <class A, class B>
concept Comparable = std::is_arithmetic_v<A> && std::is_arithmetic_v<B> &&
                     std::is_integral_v<A> == std::is_integral_v<B>;

}  // namespace simt

// clang-format off
#define SIMT_ARITHMETIC(prefix, T, suffix, mode) \
  inline T prefix##add##suffix(T a, T b) { return simt::rounded<mode>([](T x, T y) { return x + y; }, a, b); } \
  inline T prefix##sub##suffix(T a, T b) { return simt::rounded<mode>([](T x, T y) { return x - y; }, a, b); } \
  inline T prefix##mul##suffix(T a, T b) { return simt::rounded<mode>([](T x, T y) { return x * y; }, a, b); } \
  inline T prefix##div##suffix(T a, T b) { return simt::rounded<mode>([](T x, T y) { return x / y; }, a, b); } \
  inline T prefix##rcp##suffix(T a) { return prefix##div##suffix(1, a); } \
  inline T prefix##sqrt##suffix(T a) { return simt::rounded<mode>([](T x) { return std::sqrt(x); }, a); }
#define SIMT_FMA(name, T, mode) \
  inline T name(T a, T b, T c) { return simt::rounded<mode>([](T x, T y, T z) { return std::fma(x, y, z); }, a, b, c); }
#define SIMT_TO_REAL(name, From, To, mode) \
  inline To name(From a) { return simt::rounded<mode>([](From x) { return static_cast<To>(x); }, a); }
#define SIMT_TO_INTEGER(name, To, suffix, whole) \
  inline To __float2##name##suffix(float a) { return simt::saturated<To>(whole(a)); } \
  inline To __double2##name##suffix(double a) { return simt::saturated<To>(whole(a)); }
#define SIMT_ROUNDING(suffix, mode, whole) \
  SIMT_ARITHMETIC(__f, float, suffix, mode) \
  SIMT_ARITHMETIC(__d, double, suffix, mode) \
  SIMT_FMA(__fmaf##suffix, float, mode) \
  SIMT_FMA(__fma##suffix, double, mode) \
  SIMT_TO_REAL(__double2float##suffix, double, float, mode) \
  SIMT_TO_REAL(__int2float##suffix, int, float, mode) \
  SIMT_TO_REAL(__ll2float##suffix, long long, float, mode) \
  SIMT_TO_REAL(__ll2double##suffix, long long, double, mode) \
  SIMT_TO_REAL(__ull2double##suffix, unsigned long long, double, mode) \
  SIMT_TO_INTEGER(int, int, suffix, whole) \
  SIMT_TO_INTEGER(uint, unsigned, suffix, whole) \
  SIMT_TO_INTEGER(ll, long long, suffix, whole) \
  SIMT_TO_INTEGER(ull, unsigned long long, suffix, whole)
SIMT_ROUNDING(_rn, FE_TONEAREST, std::nearbyint)
SIMT_ROUNDING(_rz, FE_TOWARDZERO, std::trunc)
SIMT_ROUNDING(_ru, FE_UPWARD, std::ceil)
SIMT_ROUNDING(_rd, FE_DOWNWARD, std::floor)
#undef SIMT_ROUNDING
#undef SIMT_TO_INTEGER
#undef SIMT_TO_REAL
#undef SIMT_FMA
#undef SIMT_ARITHMETIC

inline int __float_as_int(float a) { return std::bit_cast<int>(a); }
inline unsigned __float_as_uint(float a) { return std::bit_cast<unsigned>(a); }
inline float __int_as_float(int a) { return std::bit_cast<float>(a); }
inline float __uint_as_float(unsigned a) { return std::bit_cast<float>(a); }
inline long long __double_as_longlong(double a) { return std::bit_cast<long long>(a); }
inline double __longlong_as_double(long long a) { return std::bit_cast<double>(a); }
inline int __double2hiint(double a) { return static_cast<int>(__double_as_longlong(a) >> 32); }
inline int __double2loint(double a) { return static_cast<int>(__double_as_longlong(a)); }
inline double __hiloint2double(int hi, int lo) { return __longlong_as_double(static_cast<long long>(hi) << 32 | static_cast<unsigned>(lo)); }

inline int __popc(unsigned a) { return std::popcount(a); }
inline int __popcll(unsigned long long a) { return std::popcount(a); }
inline int __ffs(int a) { return __builtin_ffs(a); }
inline int __ffsll(long long a) { return __builtin_ffsll(a); }
inline int __clz(int a) { return std::countl_zero(static_cast<unsigned>(a)); }
inline int __clzll(long long a) { return std::countl_zero(static_cast<unsigned long long>(a)); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(std::uint64_t{a} * b >> 32); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return static_cast<unsigned long long>(__uint128_t{a} * b >> 64); }

template <class T> T __ldg(const T* source) { return *source; }
template <class T> T __ldca(const T* source) { return *source; }
template <class T> T __ldcg(const T* source) { return *source; }
template <class T> T __ldcs(const T* source) { return *source; }
template <class T> void __stcg(T* target, std::type_identity_t<T> value) { *target = value; }
template <class T> void __stcs(T* target, std::type_identity_t<T> value) { *target = value; }
// clang-format on

/// As fmin, it ignores a NaN.
template <class A, simt::Comparable<A> B>
auto min(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y < x || std::isnan(x) ? y : x;
}

template <class A, simt::Comparable<A> B>
auto max(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y > x || std::isnan(x) ? y : x;
}

// NOLINTEND(bugprone-reserved-identifier)
