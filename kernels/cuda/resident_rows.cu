#include "kernels/cuda/resident_rows.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "kernels/cuda/frame.hpp"
#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 256;
constexpr std::int64_t vector_bytes = 16;

// Replaces each stored value by the one that Rows::at makes of it.
__global__ void scale_rows_kernel(Rows rows, void* values) {
  for (std::int64_t i = thread_in_grid(); i < rows.n * rows.d; i += threads_in_grid()) {
    const double value = rows.at(i / rows.d, i % rows.d);
    if (rows.dtype == DType::float32) {
      static_cast<float*>(values)[i] = static_cast<float>(value);
    } else {
      static_cast<double*>(values)[i] = value;
    }
  }
}

// Raises found[0] to the bits of the largest magnitude, and found[1] to the negated bits of the
// smallest that is not zero. Magnitudes are ordered as their bits are, with NaN above infinity.
template <class Bits>
__global__ void survey_kernel(const void* values, std::int64_t vectors, unsigned long long* found) {
  struct alignas(vector_bytes) Vector {
    Bits bits[vector_bytes / sizeof(Bits)];
  };
  Bits largest = 0;
  Bits negated_smallest = 0;
#pragma unroll 4
  for (std::int64_t i = thread_in_grid(); i < vectors; i += threads_in_grid()) {
    const Vector vector = static_cast<const Vector*>(values)[i];
    for (const Bits bits : vector.bits) {
      const Bits magnitude = bits & (~Bits{0} >> 1);
      largest = larger(largest, magnitude);
      negated_smallest = larger<Bits>(negated_smallest, 0 - magnitude);
    }
  }
  largest = largest_in_warp(largest);
  negated_smallest = largest_in_warp(negated_smallest);
  if (lane_in_warp() == 0) {
    atomicMax(&found[0], static_cast<unsigned long long>(largest));
    atomicMax(&found[1], static_cast<unsigned long long>(negated_smallest));
  }
}

template <class T, class Bits>
Magnitudes survey_as(Device& device, const PlainRows& rows) {
  std::array<unsigned long long, 2> found{};
  DeviceArray<unsigned long long> scratch;
  device.fill(scratch.reserve(device, found.size()), 0, sizeof found);
  const std::int64_t vectors = ceil_div(rows.n * rows.row_bytes(), vector_bytes);
  launch(survey_kernel<Bits>, device.blocks_for(vectors, threads), threads, 0, device.stream(),
         rows.data, vectors, scratch.data());
  device.download(found.data(), scratch.data(), sizeof found);

  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto value = [&](unsigned long long bits) {
    const double number = same_bits<T>(static_cast<Bits>(bits));
    return std::isnan(number) ? infinity : number;
  };
  return {.largest = value(found[0]), .smallest = found[1] == 0 ? infinity : value(0 - found[1])};
}

/// Copies strided rows through a small row-major buffer on the host.
template <class T>
void gather_and_upload(const Device& device, const Rows& rows, T* target) {
  constexpr std::int64_t buffer_values = 1 << 18;
  const std::int64_t step = std::min(ceil_div(buffer_values, rows.d), rows.n);
  std::vector<T> buffer(step * rows.d);
  for (std::int64_t first = 0; first < rows.n; first += step) {
    const std::int64_t count = std::min(step, rows.n - first);
    for (std::int64_t row = 0; row < count; ++row) {
      for (std::int64_t f = 0; f < rows.d; ++f) {
        buffer[row * rows.d + f] = static_cast<T>(rows.stored(first + row, f));
      }
    }
    device.upload(target + first * rows.d, buffer.data(), count * rows.d * sizeof(T));
  }
}

}  // namespace

ResidentRows::ResidentRows(Device& device, const Rows& host)
    : device_(device),
      host_(host),
      plain_{.n = host.n, .d = static_cast<int>(host.d), .is_float = host.dtype == DType::float32} {
  const std::int64_t bytes = host.n * plain_.row_bytes();
  plain_.data = values_.reserve(device, round_up(bytes, vector_bytes));
  device.fill(values_.data() + bytes, 0, values_.size() - bytes);
  copy_stored_values();
  if (host.shift != nullptr || host.row_factor != nullptr) apply_scaling();
  plain_.weights = weights_.upload(device, host.weights, host.n);
}

Rows ResidentRows::for_steps() const {
  return {.data = plain_.data,
          .dtype = host_.dtype,
          .n = host_.n,
          .d = host_.d,
          .row_stride = host_.d,
          .weights = plain_.weights};
}

Magnitudes ResidentRows::survey() {
  return plain_.is_float ? survey_as<float, unsigned>(device_, plain_)
                         : survey_as<double, unsigned long long>(device_, plain_);
}

const Frame& ResidentRows::frame() {
  if (frame_.origin != nullptr) return frame_;
  const HostFrame chosen = choose_frame(host_);
  const std::vector<float> narrowed(chosen.origin.begin(), chosen.origin.end());
  frame_ = {.origin = origin_.upload(device_, chosen.origin.data(), host_.d),
            .float_origin = float_origin_.upload(device_, narrowed.data(), host_.d),
            .scale = chosen.scale};
  return frame_;
}

void ResidentRows::copy_stored_values() {
  void* target = values_.data();
  if (host_.storage() == host_.dtype && host_.column_stride == 1 && host_.row_stride == host_.d) {
    device_.upload(target, host_.data, host_.n * plain_.row_bytes());
  } else if (plain_.is_float) {
    gather_and_upload(device_, host_, static_cast<float*>(target));
  } else {
    gather_and_upload(device_, host_, static_cast<double*>(target));
  }
}

void ResidentRows::apply_scaling() {
  DeviceArray<double> shift;
  DeviceArray<double> factor;
  DeviceArray<double> row_factor;
  Rows stored = for_steps();
  stored.shift = shift.upload(device_, host_.shift, host_.d);
  stored.factor = factor.upload(device_, host_.factor, host_.d);
  stored.row_factor = row_factor.upload(device_, host_.row_factor, host_.n);
  launch(scale_rows_kernel, device_.blocks_for(host_.n * host_.d, threads), threads, 0,
         device_.stream(), stored, static_cast<void*>(values_.data()));
}

}  // namespace covey::cuda
