#include "kernels/cuda/survey.hpp"

#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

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

using Found = std::array<unsigned long long, 2>;

/// Returns use(an unsigned integer as wide as the stored values).
template <class Use>
auto with_bits(DType storage, Use use) {
  const std::int64_t bytes = size_of(storage);
  if (bytes == 1) return use(std::uint8_t{});
  if (bytes == 2) return use(std::uint16_t{});
  return bytes == 4 ? use(0U) : use(0ULL);
}

template <class Bits>
Magnitudes magnitudes_of(const Found& found, DType storage) {
  const auto value = [&](unsigned long long word) {
    const auto bits = static_cast<Bits>(word);
    double number = 0;
    if constexpr (sizeof bits == sizeof(double)) {
      number = same_bits<double>(bits);
    } else if constexpr (sizeof bits == sizeof(float)) {
      number = same_bits<float>(bits);
    } else {
      number = widen(bits, storage);
    }
    return std::isnan(number) ? HUGE_VAL : number;
  };
  return {.largest = value(found[0]), .smallest = found[1] == 0 ? HUGE_VAL : value(0 - found[1])};
}

}  // namespace

void Survey::advance(std::int64_t end) {
  if (found_.size() == 0) device_.fill(found_.reserve(device_, 2), 0, sizeof(Found));
  const std::int64_t count = end - seen_;
  if (count == 0) return;
  const void* values = rows_[std::exchange(seen_, end)].values;
  with_bits(rows_.storage, [&]<class Bits>(Bits) {
    launch(survey_kernel<Bits>,
           device_.blocks_for(count * rows_.row_bytes() / row_alignment, threads), threads, 0,
           device_.stream(), static_cast<const Bits*>(values), count * rows_.d, found_.data());
  });
}

Magnitudes Survey::finish() {
  advance(rows_.n);
  Found found{};
  download(device_, found.data(), found_.data(), sizeof found);
  return with_bits(rows_.storage,
                   [&]<class Bits>(Bits) { return magnitudes_of<Bits>(found, rows_.storage); });
}

}  // namespace covey::cuda
