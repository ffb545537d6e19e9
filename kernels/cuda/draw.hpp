#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// Draw, with one word of scratch for each 1024 rows of a set.
class RowDrawer {
 public:
  RowDrawer(Device& device, const PlainRows& rows) : device_(device), rows_(rows) {}

  void reserve(std::int64_t sets);
  void draw(const Draw& call);

 private:
  Device& device_;
  PlainRows rows_;
  DeviceArray<std::int64_t> totals_;
};

}  // namespace covey::cuda
