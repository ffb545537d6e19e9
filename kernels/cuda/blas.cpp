#include "kernels/cuda/blas.hpp"

#include <cublas_v2.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include "covey/error.hpp"

namespace covey::cuda {
namespace {

/// Loaded by hand, so that the program starts on machines without it.
void* library() {
  static void* const loaded =
      dlopen(fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR).c_str(), RTLD_NOW | RTLD_LOCAL);
  return loaded;
}

#define COVEY_CUBLAS(function) reinterpret_cast<decltype(&(function))>(dlsym(library(), #function))

void check(cublasStatus_t status, const char* what) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw ResourceError{{
      .place = "GPU",
      .cause = fmt::format("{} failed: {}", what, COVEY_CUBLAS(cublasGetStatusString)(status)),
      .remedy = "free some of the GPU's memory, or use --device cpu",
  }};
}

}  // namespace

bool Blas::is_installed() {
  return library() != nullptr;
}

Blas::Blas(cudaStream_t stream) {
  cublasHandle_t handle = nullptr;
  check(COVEY_CUBLAS(cublasCreate_v2)(&handle), "starting cuBLAS");
  handle_ = std::shared_ptr<cublasContext>{handle, COVEY_CUBLAS(cublasDestroy_v2)};
  check(COVEY_CUBLAS(cublasSetStream_v2)(handle, stream), "starting cuBLAS");
}

void Blas::multiply(const Product& product) const {
  const auto with = [&]<class T>(auto gemm, T one) {
    const T zero = 0;
    const auto [dtype, a, b, out, m, n, depth, transposes_b] = product;
    // cuBLAS is column-major, so it is asked for the transpose.
    return gemm(static_cast<cublasHandle_t>(handle_.get()),
                transposes_b ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, n, m, depth, &one,
                static_cast<const T*>(b), transposes_b ? depth : n, static_cast<const T*>(a), depth,
                &zero, static_cast<T*>(out), n);
  };
  check(product.dtype == DType::float32 ? with(COVEY_CUBLAS(cublasSgemm_v2), 1.0F)
                                        : with(COVEY_CUBLAS(cublasDgemm_v2), 1.0),
        "multiplying matrices");
}

}  // namespace covey::cuda
