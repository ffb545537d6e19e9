#include "tests/kernels/cuda/gpu_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/cuda/cuda_backend.hpp"

namespace covey::testing {
namespace {

std::uint16_t float16_bits(float value) {
  if (!std::isfinite(value)) return std::isnan(value) ? 0x7e00 : 0x7c00;
  const auto bits = std::bit_cast<std::uint32_t>(value * 0x1p-112F);
  return (bits >> 16 & 0x8000) | (bits >> 13 & 0x7fff);
}

void store(void* data, DType dtype, std::int64_t index, double value) {
  const auto single = static_cast<float>(value);
  if (dtype == DType::float64) {
    static_cast<double*>(data)[index] = value;
  } else if (dtype == DType::float32) {
    static_cast<float*>(data)[index] = single;
  } else if (dtype == DType::uint8) {
    static_cast<std::uint8_t*>(data)[index] =
        static_cast<std::uint8_t>(std::clamp(60 * value, 0., 255.));
  } else {
    static_cast<std::uint16_t*>(data)[index] =
        dtype == DType::float16 ? float16_bits(single) : std::bit_cast<std::uint32_t>(single) >> 16;
  }
}

}  // namespace

TwinRows::TwinRows(const MatrixView& values, DType dtype, Layout layout, int gpu)
    : on_host(static_cast<const void*>(nullptr), dtype, values.rows, values.cols) {
  const std::int64_t n = values.rows;
  const std::int64_t d = values.cols;
  std::int64_t first = layout == Layout::misaligned ? 1 : 0;
  std::int64_t count = first + n * d;
  if (layout == Layout::padded) {
    on_host.row_stride = d + 3;
    count = n * on_host.row_stride;
  } else if (layout == Layout::column_major) {
    on_host.row_stride = 1;
    on_host.col_stride = n;
  } else if (layout == Layout::reversed) {
    on_host.row_stride = -d;
    on_host.col_stride = -1;
    first = count - 1;
  }
  host_memory = Array<std::byte>(count * size_of(dtype));
  std::ranges::fill(host_memory, std::byte{0xff});
  for (std::int64_t row = 0; row < n; ++row) {
    for (std::int64_t col = 0; col < d; ++col) {
      store(host_memory.data(), dtype, first + row * on_host.row_stride + col * on_host.col_stride,
            values(row, col));
    }
  }
  on_host.data = &host_memory[first * size_of(dtype)];

  const std::unique_ptr<Backend> backend = make_cuda_backend({.gpu_index = gpu});
  gpu_memory = backend->allocate(std::ssize(host_memory));
  backend->upload(gpu_memory.get(), host_memory.data(), std::ssize(host_memory));
  backend->download(host_memory.data(), gpu_memory.get(), 1);  // waits
  on_gpu = on_host;
  on_gpu.data = static_cast<std::byte*>(gpu_memory.get()) + first * size_of(dtype);
  on_gpu.gpu = gpu;
}

}  // namespace covey::testing
