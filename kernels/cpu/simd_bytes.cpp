#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>

#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/host_backend.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd_bytes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#undef COVEY_HAS_VNNI
#define COVEY_HAS_VNNI (HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2)
#if COVEY_HAS_VNNI
#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/distance-inl.h"
#include "kernels/cpu/coding-inl.h"
#include "kernels/cpu/byte_label-inl.h"
#endif
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

ByteKernels byte_kernels() {
#if COVEY_HAS_VNNI
  // With AVX2 the instruction is an extension of its own.
  if (HWY_TARGET == HWY_AVX3_DL ||
      (__builtin_cpu_supports("avxvnni") && !is_disabled(Extension::vnni))) {
    return {.panel_slots = panel_slots,
            .code_rows = by_type<code_rows<float>, code_rows<double>>,
            .code_center = code_center,
            .label_rows = by_type<label_by_bytes<float>, label_by_bytes<double>>};
  }
#endif
  return {};
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::cpu {

ByteKernels byte_kernels(std::int64_t target) {
  HWY_EXPORT(byte_kernels);
  return HWY_DISPATCH_TABLE(byte_kernels)[dispatch_index(target)]();
}

}  // namespace covey::cpu
#endif
