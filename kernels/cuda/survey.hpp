#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// Finds the sizes of the rows' values, a stretch of rows at a time.
class Survey {
 public:
  Survey(Device& device, const PlainRows& rows) : device_(device), rows_(rows) {}

  /// Queues the rows below `end` that it has not seen.
  void advance(std::int64_t end);
  /// Does the rest, and waits for the card.
  Magnitudes finish();

 private:
  Device& device_;
  const PlainRows& rows_;
  std::int64_t seen_ = 0;
  DeviceArray<unsigned long long> found_;
};

}  // namespace covey::cuda
