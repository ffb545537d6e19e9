// Stands in for the memory of PyTorch, CuPy or JAX.
#include <cuda_runtime.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <new>

namespace nb = nanobind;

NB_MODULE(emulated_gpu, module) {
  // A DLPack capsule of a copy on GPU 0, with the strides of `array`, which must have no gaps.
  module.def("upload", [](const nb::ndarray<nb::ro, nb::device::cpu>& array, bool is_bfloat16) {
    void* memory = nullptr;
    if (cudaMalloc(&memory, array.nbytes()) != cudaSuccess) throw std::bad_alloc{};
    const nb::capsule owner{memory, [](void* pointer) noexcept { cudaFree(pointer); }};
    cudaMemcpy(memory, array.data(), array.nbytes(), cudaMemcpyHostToDevice);
    nb::dlpack::dtype dtype = array.dtype();
    if (is_bfloat16) dtype.code = static_cast<std::uint8_t>(nb::dlpack::dtype_code::Bfloat);
    return nb::ndarray<>(memory, array.ndim(), reinterpret_cast<const size_t*>(array.shape_ptr()),
                         owner, array.stride_ptr(), dtype, nb::device::cuda::value)
        .cast();
  });
}
