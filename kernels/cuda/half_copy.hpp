#pragma once

#include <cstddef>

#include "kernels/cuda/half_layout.hpp"
#include "kernels/cuda/resident_rows.hpp"

namespace covey::cuda {

/// The tensor screen's float16 copy of the rows, made a stretch of rows at a time.
class HalfCopy {
 public:
  HalfCopy(Device& device, ResidentRows& rows);

  static std::int64_t bytes_for(std::int64_t n, std::int64_t d);

  /// Queues the rows below `end` that it has not packed.
  void advance(std::int64_t end);
  const HalfRows& rows() const { return half_; }

 private:
  Device& device_;
  ResidentRows& rows_;
  DeviceArray<std::byte> memory_;
  HalfRows half_;
  std::int64_t packed_ = 0;
};

}  // namespace covey::cuda
