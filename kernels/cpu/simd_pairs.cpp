#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "kernels/cpu/pair_kernels.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/host_backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd_pairs.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/transpose-inl.h"
#include "kernels/cpu/tiles-inl.h"
#include "kernels/cpu/pair_tiles-inl.h"
#include "kernels/cpu/pair_folds-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

PairKernels kernels_for_pairs() {
  return {load_block, load_across, measure_pairs, read_given, fold_tile, add_swaps, add_both_ways};
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::cpu {

PairKernels pair_kernels(std::string_view instructions) {
  HWY_EXPORT(kernels_for_pairs);
  // Asking the processor is slow on a virtual machine.
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t target : targets) {
    if (instructions == hwy::TargetName(target)) {
      return HWY_DISPATCH_TABLE(kernels_for_pairs)[dispatch_index(target)]();
    }
  }
  throw std::logic_error{"no kernels for pairs on this instruction set"};
}

}  // namespace covey::cpu
#endif
