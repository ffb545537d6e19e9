// cuBLAS, behind a class that the test harness can stand in for.
#pragma once

#include <cuda_runtime.h>

#include <memory>

namespace covey::cuda {

class Blas {
 public:
  /// Loads the library on first use in a process.
  static bool is_installed();

  explicit Blas(cudaStream_t stream);

  /// Queues out[m, n] = a[m, d] x b[n, d] transposed; all are row-major.
  void dot_products(const double* a, const double* b, double* out, int m, int n, int d) const;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace covey::cuda
