#pragma once

#include <cstddef>

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/frame.hpp"
#include "kernels/cuda/plain_rows.hpp"
#include "kernels/cuda/transfers.hpp"

namespace covey::cuda {

/// The rows on the card, with the values that Rows::at defines. They are the caller's own array if
/// that is on the card, row-major, aligned and not to be scaled, and otherwise a copy.
class ResidentRows {
 public:
  /// `given` must outlive this, and be in host memory or on this card.
  ResidentRows(Device& device, const Rows& given);

  /// Makes the copy, if there is to be one, and tells `ready` of the rows that come from the host.
  /// It must be called before the values are read.
  void load(const RowsReady& ready);

  const PlainRows& plain() const { return plain_; }
  Rows for_steps() const;

  /// Chosen on first use.
  const Frame& frame();

 private:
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
