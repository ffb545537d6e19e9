#pragma once

#include <cstddef>

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// The card's copy of the rows, with the values that Rows::at defines.
class ResidentRows {
 public:
  /// `host` must outlive this.
  ResidentRows(Device& device, const Rows& host);

  const PlainRows& plain() const { return plain_; }
  Rows for_steps() const;

  Magnitudes survey();

  /// Chosen on first use, when the rows are known to be finite.
  const Frame& frame();

 private:
  void copy_stored_values();
  void apply_scaling();

  Device& device_;
  Rows host_;
  PlainRows plain_;
  Frame frame_;
  DeviceArray<std::byte> values_;
  DeviceArray<double> weights_;
  DeviceArray<double> origin_;
  DeviceArray<float> float_origin_;
};

}  // namespace covey::cuda
