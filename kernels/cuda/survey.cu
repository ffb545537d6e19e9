#include "kernels/cuda/survey.hpp"

#include <array>
#include <cmath>
#include <type_traits>

#include "kernels/cuda/transfers.hpp"
#include "kernels/cuda/warp.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 256;

// Raises found[0] to the bits of the largest magnitude, and found[1] to the negated bits of the
// smallest that is not zero. Magnitudes are ordered as their bits are, with NaN above infinity.
template <class Bits>
__global__ void survey_kernel(const Bits* values, std::int64_t count, unsigned long long* found) {
  using Word = std::common_type_t<Bits, unsigned>;
  constexpr int per_vector = row_alignment / sizeof(Bits);
  constexpr Word unsigned_part = sizeof(Bits) == 1 ? 0xff : static_cast<Bits>(-1) >> 1;
  struct alignas(row_alignment) Vector {
    Bits bits[per_vector];
  };
  Word largest = 0;
  Word negated_smallest = 0;
  const auto offer = [&](Word bits) {
    largest = larger<Word>(largest, bits & unsigned_part);
    negated_smallest = larger<Word>(negated_smallest, 0 - (bits & unsigned_part));
  };
  const std::int64_t vectors = count / per_vector;
#pragma unroll 4
  for (std::int64_t i = thread_in_grid(); i < vectors; i += threads_in_grid()) {
    const Vector vector = reinterpret_cast<const Vector*>(values)[i];
    for (const Bits bits : vector.bits) offer(bits);
  }
  if (const std::int64_t i = vectors * per_vector + thread_in_grid(); i < count) offer(values[i]);
  largest = largest_in_warp(largest);
  negated_smallest = largest_in_warp(negated_smallest);
  if (lane_in_warp() == 0) {
    atomicMax(&found[0], static_cast<unsigned long long>(largest));
    atomicMax(&found[1], static_cast<unsigned long long>(negated_smallest));
  }
}

template <class Bits>
Magnitudes survey_as(Device& device, const PlainRows& rows) {
  std::array<unsigned long long, 2> found{};
  DeviceArray<unsigned long long> scratch;
  device.fill(scratch.reserve(device, found.size()), 0, sizeof found);
  launch(survey_kernel<Bits>, device.blocks_for(rows.n * rows.row_bytes() / row_alignment, threads),
         threads, 0, device.stream(), static_cast<const Bits*>(rows.data), rows.n * rows.d,
         scratch.data());
  download(device, found.data(), scratch.data(), sizeof found);

  const auto value = [&](unsigned long long word) {
    const auto bits = static_cast<Bits>(word);
    double number = 0;
    if constexpr (sizeof bits == sizeof(double)) {
      number = same_bits<double>(bits);
    } else if constexpr (sizeof bits == sizeof(float)) {
      number = same_bits<float>(bits);
    } else {
      number = widen(bits, rows.storage);
    }
    return std::isnan(number) ? HUGE_VAL : number;
  };
  return {.largest = value(found[0]), .smallest = found[1] == 0 ? HUGE_VAL : value(0 - found[1])};
}

}  // namespace

Magnitudes survey(Device& device, const PlainRows& rows) {
  const std::int64_t bytes = size_of(rows.storage);
  if (bytes == 1) return survey_as<std::uint8_t>(device, rows);
  if (bytes == 2) return survey_as<std::uint16_t>(device, rows);
  return bytes == 4 ? survey_as<unsigned>(device, rows)
                    : survey_as<unsigned long long>(device, rows);
}

}  // namespace covey::cuda
