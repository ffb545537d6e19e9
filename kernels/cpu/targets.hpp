// The instruction sets that kernels are compiled for. Include this before any header of Highway.
#pragma once

// Those left out are either too old or too alike to be worth their compile time, or have vectors
// that cannot be kept in arrays.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | (HWY_AVX3_DL - 1))

#include <hwy/targets.h>

#include <cstddef>
#include <cstdint>

#include "kernels/switches.hpp"

namespace covey::cpu {

inline bool is_allowed(std::int64_t target) {
  if (target == HWY_AVX3_DL && is_disabled(Extension::vnni)) return false;
  return (target & (HWY_AVX3 | HWY_AVX3_DL)) == 0 || !is_disabled(Extension::avx512);
}

/// Where a dispatch table holds the function for this instruction set.
inline std::size_t dispatch_index(std::int64_t target) {
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  return chosen.GetIndex();
}

}  // namespace covey::cpu
