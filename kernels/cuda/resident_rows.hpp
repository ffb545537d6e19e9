#pragma once

#include <cstddef>

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/frame.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// The rows on the card, with the values that Rows::at defines. They are the caller's own array if
/// that is on the card, row-major, aligned and not to be scaled, and otherwise a copy.
class ResidentRows {
 public:
  /// `given` must outlive this, and be in host memory or on this card.
  ResidentRows(Device& device, const Rows& given);

  const PlainRows& plain() const { return plain_; }
  Rows for_steps() const;

  /// Chosen on first use, when the rows are known to be finite.
  const Frame& frame();

 private:
  void make_copy();
  HostFrame frame_from_card();

  Device& device_;
  Rows given_;
  PlainRows plain_;
  Frame frame_;
  DeviceArray<std::byte> values_;
  DeviceArray<double> weights_;
  DeviceArray<double> origin_;
  DeviceArray<float> float_origin_;
};

}  // namespace covey::cuda
