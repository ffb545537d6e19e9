// What CUB and cuBLAS do for the back end, as host code in the emulated stream.
#include <numeric>

#include "kernels/cuda/blas.hpp"
#include "kernels/cuda/scan.hpp"

namespace covey::cuda {

void running_totals(std::int64_t* values, std::int64_t sets, std::int64_t count,
                    cudaStream_t stream) {
  simt::enqueue(stream, [=] {
    for (std::int64_t* set = values; set < values + sets * count; set += count) {
      std::partial_sum(set, set + count, set);
    }
  });
}

bool Blas::is_installed() {
  return true;
}

Blas::Blas(cudaStream_t stream) : handle_(stream, [](void* /*borrowed*/) {}) {}

void Blas::dot_products(const double* a, const double* b, double* out, int m, int n, int d) const {
  simt::enqueue(static_cast<cudaStream_t>(handle_.get()), [=] {
    for (std::int64_t i = 0; i < std::int64_t{m} * n; ++i) {
      const double* row = a + i / n * d;
      out[i] = std::inner_product(row, row + d, b + i % n * d, 0.0);
    }
  });
}

}  // namespace covey::cuda
