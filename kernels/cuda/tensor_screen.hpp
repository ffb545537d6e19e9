#pragma once

#include <cstddef>

#include "kernels/backend.hpp"
#include "kernels/cuda/float_screen.hpp"
#include "kernels/cuda/half_copy.hpp"
#include "kernels/cuda/half_passes.hpp"

namespace covey::cuda {

/// Assign by float16 products on the tensor cores. It hands the rows of which those tell too little
/// to the float32 screen.
class TensorScreen {
 public:
  /// Whether the card, and this build's code for it, can do this shape.
  static bool is_possible(const Device& device, const Shape& shape);
  /// Whether wgmma can do that too, and should be quicker.
  static bool suits_warpgroups(const Device& device, const Shape& shape);
  /// Whether it should beat the float32 screen, and fits beside what a method will allocate.
  static bool is_worthwhile(const Device& device, std::int64_t n, const Workload& workload,
                            bool has_copy);
  /// Whether it should also keep bounds, by which later assignments with sums skip rows.
  /// The float16 copy must have been made.
  static bool wants_bounds(const Device& device, std::int64_t n, const Workload& workload);

  TensorScreen(Device& device, ResidentRows& rows, const HalfRows& half_rows, FloatScreen& fallback,
               const Shape& largest, bool keeps_bounds, Multiplier multiplier);

  bool serves(const Shape& shape) const { return shape.k <= largest_.k; }
  void assign(const Assign& call);

 private:
  void assign_together(HalfPasses passes);

  Device& device_;
  ResidentRows& rows_;
  FloatScreen& fallback_;
  Shape largest_;
  std::int64_t sets_together_;
  DeviceArray<std::byte> memory_;
  HalfPasses passes_;
};

}  // namespace covey::cuda
