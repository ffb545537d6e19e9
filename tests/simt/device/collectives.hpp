// Barriers, votes, shuffles and warp reductions.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "tests/simt/device/language.hpp"

// The names are CUDA's.
// NOLINTBEGIN(bugprone-reserved-identifier)

namespace simt {

enum class Shuffle : std::uint8_t { index, up, down, butterfly };
enum class Reduction : std::uint8_t { add, min, max, bit_and, bit_or, bit_xor };

std::uint64_t shuffle_bits(Shuffle kind, unsigned mask, std::uint64_t bits, unsigned operand,
                           int width, Site site);
unsigned match_bits(unsigned mask, std::uint64_t bits, Site site);
std::int64_t reduce(Reduction kind, unsigned mask, std::int64_t value, Site site);

/// Narrow integers and bool travel as int, as they do under nvcc.
template <class T>
  requires std::is_arithmetic_v<T>
using Promoted = decltype(+T{});

template <class T>
std::uint64_t widen(T value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T shuffle(Shuffle kind, unsigned mask, T value, unsigned operand, int width, Site site) {
  const std::uint64_t bits = shuffle_bits(kind, mask, widen(value), operand, width, site);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace simt

void __syncthreads(simt::Site site = simt::Site::current());
int __syncthreads_count(int predicate, simt::Site site = simt::Site::current());
int __syncthreads_or(int predicate, simt::Site site = simt::Site::current());
int __syncthreads_and(int predicate, simt::Site site = simt::Site::current());
void __syncwarp(unsigned mask = ~0U, simt::Site site = simt::Site::current());

unsigned __ballot_sync(unsigned mask, int predicate, simt::Site site = simt::Site::current());
int __any_sync(unsigned mask, int predicate, simt::Site site = simt::Site::current());
int __all_sync(unsigned mask, int predicate, simt::Site site = simt::Site::current());

template <class T>
unsigned __match_any_sync(unsigned mask, T value, simt::Site site = simt::Site::current()) {
  return simt::match_bits(mask, simt::widen<simt::Promoted<T>>(value), site);
}

#define SIMT_SHUFFLE(name, kind)                                                         \
  template <class T>                                                                     \
  simt::Promoted<T> name(unsigned mask, T value, unsigned operand, int width = warpSize, \
                         simt::Site site = simt::Site::current()) {                      \
    return simt::shuffle(simt::Shuffle::kind, mask, +value, operand, width, site);       \
  }
SIMT_SHUFFLE(__shfl_sync, index)
SIMT_SHUFFLE(__shfl_up_sync, up)
SIMT_SHUFFLE(__shfl_down_sync, down)
SIMT_SHUFFLE(__shfl_xor_sync, butterfly)
#undef SIMT_SHUFFLE

#define SIMT_REDUCE(name, kind, T)                                                 \
  inline T name(unsigned mask, T value, simt::Site site = simt::Site::current()) { \
    return static_cast<T>(simt::reduce(simt::Reduction::kind, mask, value, site)); \
  }
SIMT_REDUCE(__reduce_add_sync, add, int)
SIMT_REDUCE(__reduce_min_sync, min, int)
SIMT_REDUCE(__reduce_max_sync, max, int)
SIMT_REDUCE(__reduce_add_sync, add, unsigned)
SIMT_REDUCE(__reduce_min_sync, min, unsigned)
SIMT_REDUCE(__reduce_max_sync, max, unsigned)
SIMT_REDUCE(__reduce_and_sync, bit_and, unsigned)
SIMT_REDUCE(__reduce_or_sync, bit_or, unsigned)
SIMT_REDUCE(__reduce_xor_sync, bit_xor, unsigned)
#undef SIMT_REDUCE

// NOLINTEND(bugprone-reserved-identifier)
