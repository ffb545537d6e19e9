#pragma once

#include <cstddef>

#include "kernels/cuda/float_screen.hpp"
#include "kernels/cuda/half_passes.hpp"

namespace covey::cuda {

/// Assign by float16 products on the tensor cores. It hands the rows of which those tell too little
/// to the float32 screen.
class TensorScreen {
 public:
  /// Whether the card, and this build's code for it, can do this shape.
  static bool is_possible(const Device& device, const Shape& shape);
  /// Whether it should beat the float32 screen, and fits beside what a method will allocate.
  static bool is_worthwhile(const Device& device, std::int64_t n, const Workload& workload);

  /// Queues making the float16 copy of the rows.
  TensorScreen(Device& device, ResidentRows& rows, FloatScreen& fallback, const Shape& largest);

  bool serves(const Shape& shape) const { return shape.k <= max_k_; }
  void assign(const Assign& call);

 private:
  void assign_together(const Assign& call);

  Device& device_;
  ResidentRows& rows_;
  FloatScreen& fallback_;
  std::int64_t max_k_;
  std::int64_t sets_together_;
  DeviceArray<std::byte> memory_;
  HalfPasses passes_;
};

}  // namespace covey::cuda
