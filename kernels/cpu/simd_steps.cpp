// Steps, compiled for each instruction set so that their loops vectorise and `fma` is inline.
#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/targets.hpp"
#include "kernels/steps/step.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd_steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

template <class OneStep>
HWY_NOINLINE HWY_FLATTEN void run_range(const OneStep& original, std::int64_t begin,
                                        std::int64_t end) {
  const OneStep step = original;  // a copy, which the step's own stores cannot alias
  for (std::int64_t i = begin; i < end; ++i) step(i);
}

void run_step(const Step& step, std::int64_t begin, std::int64_t end) {
  std::visit([&](const auto& chosen) { run_range(chosen, begin, end); }, step);
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::cpu {

StepKernel step_kernel(std::int64_t target) {
  HWY_EXPORT(run_step);
  return HWY_DISPATCH_TABLE(run_step)[dispatch_index(target)];
}

}  // namespace covey::cpu
#endif
