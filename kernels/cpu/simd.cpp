#include "kernels/cpu/simd.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "kernels/cpu/targets.hpp"
#include "kernels/host_backend.hpp"
#include "kernels/steps/mass.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

// The -inl.h files have no include guards: each is included here alone, in order of dependence.
// clang-format off
#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/transpose-inl.h"
#include "kernels/cpu/distance-inl.h"
#include "kernels/cpu/pairwise-inl.h"
#include "kernels/cpu/tiles-inl.h"
#include "kernels/cpu/scoring-inl.h"
#include "kernels/cpu/label-inl.h"
#include "kernels/cpu/digits-inl.h"
#include "kernels/cpu/move-inl.h"
#include "kernels/cpu/narrow-inl.h"
#include "kernels/cpu/seeding-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

Kernels kernels() {
  return {
      .instructions = hwy::TargetName(HWY_TARGET),
      .survey = by_type<survey<float>, survey<double>>,
      .pack_rows = by_type<pack_rows<float>, pack_rows<double>>,
      .label_rows = by_type<label_rows<float>, label_rows<double>>,
      .move_rows = by_type<move_rows<float>, move_rows<double>>,
      .measure = by_type<measure<float>, measure<double>>,
      .pairwise = by_type<pairwise<float>, pairwise<double>>,
      .peak_cost = peak_cost,
      .total_mass = total_mass,
      .try_candidates = by_type<try_candidates<float>, try_candidates<double>>,
      .adopt_candidate = by_type<adopt_candidate<float>, adopt_candidate<double>>,
  };
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::cpu {

const std::vector<Kernels>& available_kernels() {
  static const std::vector<Kernels> available = [] {
    HWY_EXPORT(kernels);
    std::vector<Kernels> found;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      if (!is_allowed(target)) continue;
      found.push_back(HWY_DISPATCH_TABLE(kernels)[dispatch_index(target)]());
      found.back().soft_assign = soft_kernel(target);
      found.back().run_step = step_kernel(target);
      found.back().bytes = byte_kernels(target);
    }
    return found;
  }();
  return available;
}

}  // namespace covey::cpu
#endif
