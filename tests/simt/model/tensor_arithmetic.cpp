#include "tests/simt/model/tensor_arithmetic.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace simt {
namespace {

// Four columns at a time, in the compiler's portable vectors.
constexpr int width = 4;
using Floats = float __attribute__((vector_size(4 * width)));
using Integers = std::int32_t __attribute__((vector_size(4 * width)));

Floats load(const float* values) {
  Floats vector;
  std::memcpy(&vector, values, sizeof vector);
  return vector;
}

Floats larger(Floats a, Floats b) {
  return a > b ? a : b;
}

/// 2^exponent, or 0 for 0. Subnormal values count as `least_normal`.
Floats binade(Floats values, float least_normal) {
  const auto power = std::bit_cast<Floats>(std::bit_cast<Integers>(values) & 0x7f800000);
  return values != 0 ? larger(power, Floats{} + least_normal) : Floats{};
}

/// For a value in float's normal range.
float toward_zero(double value) {
  constexpr std::uint64_t dropped_bits = (std::uint64_t{1} << 29) - 1;
  return static_cast<float>(
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~dropped_bits));
}

/// Each step adds `Products` exact products to c. Every term is first cut to `FractionBits` places
/// below the largest exponent, that of a product being the sum of its factors'.
template <int Products, int FractionBits>
void truncating_multiply_add(MmaTile& tile) {
  constexpr float least_half = 0x1p-14F;
  constexpr float units = 1 << FractionBits;
  Floats a_binade[16][16 / width];
  Floats b_binade[16][8 / width];
  for (int i = 0; i < 16; ++i) {
    for (int j = 0; j < 16; j += width)
      a_binade[i][j / width] = binade(load(&tile.a[i][j]), least_half);
    for (int j = 0; j < 8; j += width)
      b_binade[i][j / width] = binade(load(&tile.b[i][j]), least_half);
  }
  for (int first = 0; first < 16; first += Products) {
    for (int m = 0; m < 16; ++m) {
      for (int n = 0; n < 8; n += width) {
        const Floats c = load(&tile.c[m][n]);
        Floats top_product{};
        Floats plain = c;
#pragma GCC unroll 16
        for (int k = first; k < first + Products; ++k) {
          top_product =
              larger(top_product, a_binade[m][k / width][k % width] * b_binade[k][n / width]);
          plain += tile.a[m][k] * load(&tile.b[k][n]);
        }
        // The floor is below every product, and keeps the scale finite when there is none.
        const Floats top = larger(larger(top_product, binade(c, 0)), Floats{} + 0x1p-64F);
        const Floats scale = units / top;
        // Two sums, since seventeen terms can pass 2^31.
        Integers sums[2] = {__builtin_convertvector(c * scale, Integers), {}};
#pragma GCC unroll 16
        for (int k = first; k < first + Products; ++k) {
          sums[k % 2] +=
              __builtin_convertvector(tile.a[m][k] * load(&tile.b[k][n]) * scale, Integers);
        }
        for (int i = 0; i < width; ++i) {
          const double sum = (static_cast<double>(sums[0][i]) + sums[1][i]) * top[i] / units;
          const bool is_special = top_product[i] == 0 || !std::isfinite(plain[i]);
          tile.c[m][n + i] = is_special ? plain[i] : toward_zero(sum);
        }
      }
    }
  }
}

/// The last step of SplitMix64.
std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Moves each exact sum up or down by `share` of its terms' magnitudes.
void displaced_multiply_add(MmaTile& tile, double share, std::uint64_t key) {
  for (int m = 0; m < 16; ++m) {
    double sum[8];
    double magnitude[8];
    for (int n = 0; n < 8; ++n) {
      sum[n] = tile.c[m][n];
      magnitude[n] = std::fabs(sum[n]);
    }
    for (int k = 0; k < 16; ++k) {
      for (int n = 0; n < 8; ++n) {
        const double product = tile.a[m][k] * tile.b[k][n];  // 22 bits: exact in float
        sum[n] += product;
        magnitude[n] += std::fabs(product);
      }
    }
    const std::uint64_t signs = mixed(mixed(key) + m);
    for (int n = 0; n < 8; ++n) {
      const double error = std::isfinite(sum[n]) ? share * magnitude[n] : 0;
      tile.c[m][n] = static_cast<float>((signs >> n & 1) != 0 ? sum[n] + error : sum[n] - error);
    }
  }
}

}  // namespace

void multiply_add(MmaTile& tile, Arithmetic arithmetic, std::uint64_t key) {
  switch (arithmetic) {
    case Arithmetic::a100:
      return truncating_multiply_add<8, 24>(tile);
    case Arithmetic::h100:
      return truncating_multiply_add<16, 25>(tile);
    case Arithmetic::hostile:
      return displaced_multiply_add(tile, 16 * 0x1p-23, key);
    case Arithmetic::faulty:
      return displaced_multiply_add(tile, 0x1p-4, key);
  }
}

}  // namespace simt
