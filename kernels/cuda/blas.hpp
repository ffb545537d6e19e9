// cuBLAS, behind a class that the test harness can stand in for.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "covey/matrix.hpp"

namespace covey::cuda {

class Blas {
 public:
  /// Loads the library on first use in a process.
  static bool is_installed();

  explicit Blas(cudaStream_t stream);

  /// out[m, n] = a[m, depth] x b, where b is [depth, n], or [n, depth] and transposed. All are
  /// row-major, of one type and without gaps.
  struct Product {
    DType dtype = DType::float64;
    const void* a = nullptr;
    const void* b = nullptr;
    void* out = nullptr;
    int m = 0;
    int n = 0;
    int depth = 0;
    bool transposes_b = true;
  };

  /// Queues it, in the full precision of its type.
  void multiply(const Product& product) const;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace covey::cuda
