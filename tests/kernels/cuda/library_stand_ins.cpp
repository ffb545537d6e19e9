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

template <class T>
void multiply_as(const Blas::Product& product) {
  const auto [dtype, a, b, out, m, n, depth, transposes_b] = product;
  for (std::int64_t i = 0; i < std::int64_t{m} * n; ++i) {
    T sum = 0;
    for (std::int64_t j = 0; j < depth; ++j) {
      sum += static_cast<const T*>(a)[i / n * depth + j] *
             static_cast<const T*>(b)[transposes_b ? i % n * depth + j : j * n + i % n];
    }
    static_cast<T*>(out)[i] = sum;
  }
}

void Blas::multiply(const Product& product) const {
  simt::enqueue(static_cast<cudaStream_t>(handle_.get()), [=] {
    (product.dtype == DType::float32 ? multiply_as<float> : multiply_as<double>)(product);
  });
}

}  // namespace covey::cuda
