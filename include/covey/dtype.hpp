#pragma once

#include <bit>
#include <cstdint>

namespace covey {

enum class DType : std::uint8_t { float32, float64, float16, bfloat16, uint8 };

constexpr std::int64_t size_of(DType dtype) {
  if (dtype == DType::float64) return 8;
  if (dtype == DType::float32) return 4;
  return dtype == DType::uint8 ? 1 : 2;
}

/// The type of the centres of such rows. It holds each of their values exactly.
constexpr DType center_type(DType dtype) {
  return dtype == DType::float64 ? DType::float64 : DType::float32;
}

constexpr float from_bfloat16(std::uint32_t bits) {
  return std::bit_cast<float>(bits << 16);
}

constexpr float from_float16(std::uint32_t bits) {
  // In a float32's place, the exponent only lacks its bias, and subnormals need no special case.
  const float size = std::bit_cast<float>((bits & 0x7fff) << 13) * 0x1p112F;
  const std::uint32_t not_finite = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) | not_finite | bits >> 15 << 31);
}

/// Element `index` of an array of this type.
template <class Result = double>
constexpr Result element(const void* data, DType dtype, std::int64_t index) {
  if (dtype == DType::float32) return static_cast<const float*>(data)[index];
  if (dtype == DType::float64) return static_cast<const double*>(data)[index];
  if (dtype == DType::uint8) return static_cast<const std::uint8_t*>(data)[index];
  const std::uint16_t bits = static_cast<const std::uint16_t*>(data)[index];
  return dtype == DType::float16 ? from_float16(bits) : from_bfloat16(bits);
}

}  // namespace covey
