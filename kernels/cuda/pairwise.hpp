#pragma once

#include <optional>

#include "kernels/cuda/blas.hpp"
#include "kernels/cuda/device.hpp"
#include "kernels/cuda/resident_rows.hpp"

namespace covey::cuda {

/// Pairwise, by a float64 matrix product where that pays.
class DistanceMatrix {
 public:
  DistanceMatrix(Device& device, ResidentRows& rows) : device_(device), rows_(rows) {}

  void compute(const Pairwise& call);

 private:
  Device& device_;
  ResidentRows& rows_;
  std::optional<Blas> blas_;
  DeviceArray<double> scratch_;
};

}  // namespace covey::cuda
