#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/host_backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd_soft.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/transpose-inl.h"
#include "kernels/cpu/soft-inl.h"
// clang-format on

#if HWY_ONCE
namespace covey::cpu {

SoftKernel soft_kernel(std::int64_t target) {
  HWY_EXPORT(soft_assign);
  return HWY_DISPATCH_TABLE(soft_assign)[dispatch_index(target)];
}

}  // namespace covey::cpu
#endif
