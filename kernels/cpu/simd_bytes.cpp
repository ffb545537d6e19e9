#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <type_traits>

#include "kernels/cpu/amx.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/host_backend.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd_bytes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#undef COVEY_HAS_BYTES
#define COVEY_HAS_BYTES (HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2)
#if COVEY_HAS_BYTES
#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/distance-inl.h"
#include "kernels/cpu/coding-inl.h"
#include "kernels/cpu/byte_products-inl.h"
#include "kernels/cpu/byte_label-inl.h"
#endif
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

#if COVEY_HAS_BYTES
template <class Products>
constexpr auto label_with =
    by_type<label_by_bytes<float, Products>, label_by_bytes<double, Products>, const ByteJob&>;

template <class Products>
ByteKernels kernels_with() {
  return {.panel_slots = panel_slots,
          .center_bias = Products::center_bias,
          .code_rows = by_type<code_rows<float>, code_rows<double>>,
          .code_center = code_center<Products::center_bias>,
          .label_rows = label_with<Products>};
}
#endif

ByteKernels byte_kernels() {
#if HWY_TARGET == HWY_AVX3_DL
  ByteKernels kernels = kernels_with<VectorProducts<true>>();
  kernels.label_rows_in_tiles = label_with<TileProducts>;
  return kernels;
#elif HWY_TARGET == HWY_AVX2
  // With AVX2 the instruction is an extension of its own.
  return __builtin_cpu_supports("avxvnni") && !is_disabled(Extension::vnni)
             ? kernels_with<VectorProducts<true>>()
             : kernels_with<VectorProducts<false>>();
#else
  return {};
#endif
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

TileState check_tiles() {
#if HWY_TARGETS & HWY_AVX3_DL
  return N_AVX3_DL::tiles_match_vectors() ? TileState::passed : TileState::failed;
#else
  return TileState::absent;
#endif
}

}  // namespace covey::cpu
#endif
