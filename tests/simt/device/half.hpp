// IEEE binary16 in portable code: g++ 12 has _Float16 in C++ on x86 only.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace simt {

inline float half_value(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t rest = bits & 0x7fffU;
  const std::uint32_t magnitude =
      rest < 0x400    ? std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F)
      : rest < 0x7c00 ? (rest << 13) + ((127U - 15) << 23)
                      : rest << 13 | 0x7f800000U;
  return std::bit_cast<float>(sign | magnitude);
}

/// Rounds once, to nearest and ties to even.
inline std::uint16_t half_bits(double value) {
  if (std::isnan(value)) return 0x7fff;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // The leading one, and any carry out of the fraction, add to the exponent field.
  const auto units = static_cast<int>(std::lrint(std::ldexp(magnitude, 10 - exponent)));
  return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + units));
}

}  // namespace simt
