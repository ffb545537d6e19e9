#pragma once

#include <optional>

#include "kernels/cuda/blas.hpp"
#include "kernels/cuda/resident_rows.hpp"
#include "kernels/cuda/soft_job.hpp"

namespace covey::cuda {

/// SoftAssign: in one fused pass, or for many centres and features between two cuBLAS products.
class SoftAssigner {
 public:
  /// For batches of up to this shape.
  SoftAssigner(Device& device, ResidentRows& rows, const Shape& shape, bool with_sums);

  void run(const SoftAssign& call);

 private:
  void reserve_products(const Shape& shape);
  template <class T>
  void run_directly(SoftJob job);
  template <class T>
  void run_by_products(SoftJob job);

  Device& device_;
  ResidentRows& rows_;
  DeviceArray<double> partials_;
  DeviceArray<double> scratch_;
  /// Set if products are used, for `block_rows_` rows at a time.
  std::optional<Blas> blas_;
  std::int64_t block_rows_ = 0;
  SoftProducts products_;
  DeviceArray<double> pulled_totals_;
};

}  // namespace covey::cuda
