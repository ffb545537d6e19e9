// The models of the tensor-core instructions, against sources that share no code with them, and the
// probe that holds them against a card.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "tests/simt/device/half.hpp"
#include "tests/simt/model/layouts.hpp"
#include "tests/simt/model/tensor_arithmetic.hpp"
#include "tests/simt/probe/mma_inputs.hpp"
#include "tests/simt/probe/replay.hpp"

namespace simt {
namespace {

struct Digit {
  int size;
  int stride;
};

/// A layout as CuTe writes it: each digit of `index`, the lowest first, moves by its own stride.
int offset_in(std::initializer_list<Digit> layout, int index) {
  int offset = 0;
  for (const Digit digit : layout) {
    offset += index % digit.size * digit.stride;
    index /= digit.size;
  }
  return offset;
}

// The sizes and strides are those of SM80_16x8x16_F32F16F16F32_TN in CUTLASS 4.3.5.
TEST(Layouts, MmaMatchesCute) {
  for (int i = 0; i < 32 * 8; ++i) {
    const Cell a = mma_a_cell(i % 32, i / 32);
    EXPECT_EQ(a.row + 16 * a.column, offset_in({{4, 32}, {8, 1}, {2, 16}, {2, 8}, {2, 128}}, i));
  }
  for (int i = 0; i < 32 * 4; ++i) {
    const Cell b = mma_b_cell(i % 32, i / 32);
    const Cell c = mma_c_cell(i % 32, i / 32);
    EXPECT_EQ(b.column + 8 * b.row, offset_in({{4, 16}, {8, 1}, {2, 8}, {2, 64}}, i));
    EXPECT_EQ(c.row + 16 * c.column, offset_in({{4, 32}, {8, 1}, {2, 16}, {2, 8}}, i));
  }
}

// Those of GMMA::CLayout_64xN for its first warp, and of an unswizzled K-major operand, which is
// ((8, n), 2) : ((1, SBO), LBO) in units of 16 bytes.
TEST(Layouts, WgmmaMatchesCute) {
  for (int i = 0; i < 32 * 32; ++i) {
    const Cell d = wgmma_d_cell(i % 32, i / 32);
    EXPECT_EQ(d.row + 64 * d.column, offset_in({{4, 128}, {8, 1}, {2, 64}, {2, 8}, {8, 512}}, i));
  }
  constexpr int leading = 24;
  constexpr int stride = 72;
  for (int i = 0; i < 64 * 2; ++i) {
    EXPECT_EQ(wgmma_b_byte(5 | leading << 16 | std::uint64_t{stride} << 32, i / 64 * 8, i % 64),
              16 * (5 + offset_in({{8, 1}, {8, stride}, {2, leading}}, i)));
  }
}

// Those of SM75_U32x4_LDSM_N, which counts bits; each lane points at 128 of them.
TEST(Layouts, LdmatrixMatchesCute) {
  for (int i = 0; i < 32 * 8; ++i) {
    const Cell cell = ldmatrix_cell(i % 32, i / 32);
    EXPECT_EQ(128 * cell.row + 16 * cell.column, offset_in({{32, 32}, {2, 16}, {4, 1024}}, i));
  }
}

TEST(Half, RoundsToNearestEven) {
  EXPECT_EQ(half_value(0x7bff), 65504);
  EXPECT_EQ(half_value(0x8001), -0x1p-24);
  EXPECT_EQ(half_bits(65519.9), 0x7bff);
  EXPECT_EQ(half_bits(-65520), 0xfc00);
  for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const double middle = (double{half_value(bits)} + half_value(bits + 1)) / 2;
    ASSERT_EQ(half_bits(half_value(bits)), bits);
    ASSERT_EQ(half_bits(middle), bits + bits % 2);
    ASSERT_EQ(half_bits(std::nextafter(middle, 1e9)), bits + 1);
  }
}

// Khattak and Mikaitis measured this with tf32 inputs, all of which are halves too.
TEST(TensorArithmetic, GivesAPublishedResultOfAnH100) {
  constexpr std::uint32_t a[] = {0x3f020000, 0xbfc56000, 0xbf3b2000, 0xbfbd6000};
  constexpr std::uint32_t b[] = {0xbf1f0000, 0xbfc48000, 0x3f570000, 0x3f6a4000};
  MmaTile tile{};
  tile.c[0][0] = std::bit_cast<float>(0x3b60afd4);
  double exact = tile.c[0][0];
  for (int k = 0; k < 4; ++k) {
    tile.a[0][k] = std::bit_cast<float>(a[k]);
    tile.b[k][0] = std::bit_cast<float>(b[k]);
    exact += double{tile.a[0][k]} * tile.b[k][0];
  }
  multiply_add(tile, Arithmetic::h100, 0);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(tile.c[0][0]), 0x3db34afcU);
  EXPECT_NE(tile.c[0][0], static_cast<float>(exact));
}

/// The published recipe, one term at a time.
float truncated_sum(const MmaTile& tile, int m, int n, int products, int fraction_bits) {
  const auto exponent = [](float half) { return std::max(std::ilogb(half), -14); };
  float c = tile.c[m][n];
  for (int first = 0; first < 16; first += products) {
    int top = c != 0 ? std::ilogb(c) : -200;
    for (int k = first; k < first + products; ++k) {
      if (tile.a[m][k] == 0 || tile.b[k][n] == 0) continue;
      top = std::max(top, exponent(tile.a[m][k]) + exponent(tile.b[k][n]));
    }
    const double unit = std::ldexp(1.0, top - fraction_bits);
    double sum = std::trunc(c / unit) * unit;
    for (int k = first; k < first + products; ++k) {
      sum += std::trunc(double{tile.a[m][k]} * tile.b[k][n] / unit) * unit;
    }
    c = static_cast<float>(sum);
    if (std::fabs(c) > std::fabs(sum)) c = std::nextafter(c, 0.0F);
  }
  return c;
}

/// Zeros, subnormals and the largest halves, in a range that the seed picks.
MmaTile random_tile(unsigned seed) {
  std::mt19937 random{seed};
  const unsigned least = random() % 31;
  const unsigned span = 1 + random() % (31 - least);
  const auto half = [&] {
    const auto exponent = least + random() % span;
    return random() % 8 == 0 ? 0 : half_value((random() & 0x83ff) | exponent << 10);
  };
  MmaTile tile{};
  for (int i = 0; i < 16; ++i) {
    std::ranges::generate(tile.a[i], half);
    std::ranges::generate(tile.b[i], half);
    std::ranges::generate(tile.c[i], [&] { return half() * half() * 1.1F; });
  }
  return tile;
}

TEST(TensorArithmetic, FollowsThePublishedRecipe) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const MmaTile tile = random_tile(seed);
    MmaTile a100 = tile;
    MmaTile h100 = tile;
    multiply_add(a100, Arithmetic::a100, 0);
    multiply_add(h100, Arithmetic::h100, 0);
    for (int i = 0; i < 16 * 8; ++i) {
      ASSERT_EQ(a100.c[i / 8][i % 8], truncated_sum(tile, i / 8, i % 8, 8, 24)) << "seed " << seed;
      ASSERT_EQ(h100.c[i / 8][i % 8], truncated_sum(tile, i / 8, i % 8, 16, 25)) << "seed " << seed;
    }
  }
}

Readings record_of(const Machine& emulated) {
  const ScopedMachine scope{emulated};
  std::stringstream record;
  write_record(record, take_readings());
  return read_record(record);
}

TEST(Probe, TellsTheTwoArithmeticsApartAndBothKeepTheBound) {
  for (const auto& [arithmetic, name] :
       {std::pair{Arithmetic::a100, "A100"}, std::pair{Arithmetic::h100, "H100"}}) {
    const Replay result = replay(record_of({.arithmetic = arithmetic}));
    EXPECT_TRUE(result.agrees());
    EXPECT_EQ(result.arithmetic, name);
    EXPECT_GT(result.share_of_bound, 0);
    EXPECT_LT(result.share_of_bound, 0.5);
  }
}

TEST(Probe, HostileArithmeticFitsNoCardAndUsesHalfTheBound) {
  const Replay result = replay(record_of({.arithmetic = Arithmetic::hostile}));
  EXPECT_FALSE(result.agrees());
  EXPECT_NEAR(result.share_of_bound, 0.5, 0.02);
}

TEST(Probe, OnHopperWgmmaGivesTheSumsOfMmaAndIsHeldToTheBound) {
  const Readings card = record_of({.compute_capability = 90, .arithmetic = Arithmetic::h100});
  for (const MmaChain& chain : mma_chains()) {
    EXPECT_EQ(card.cases.at(std::string{"wg"} + chain.name), card.cases.at(chain.name));
  }
  EXPECT_GT(replay(record_of({.compute_capability = 90, .faulty_wgmma = true})).share_of_bound, 1);
}

TEST(WgmmaDeathTest, EachMisuseIsCaught) {
  using enum WarpgroupBug;
  const ScopedMachine machine{{.compute_capability = 90}};
  const MmaChain chain = mma_chains().front();
  for (const auto& planted :
       {std::pair{no_proxy_fence, "no proxy fence"}, std::pair{no_fence, "no wgmma_fence"},
        std::pair{no_commit, "not committed"}, std::pair{no_wait, "in flight"},
        std::pair{operand_changed, "registers of A changed"},
        std::pair{sum_written, "written before"}, std::pair{one_warp_skips, "other wgmma calls"}}) {
    EXPECT_DEATH(run_by_warpgroups(chain, planted.first), planted.second);
  }
  const ScopedMachine ampere{{}};
  EXPECT_DEATH(run_by_warpgroups(chain), "needs compute capability 9.0");
}

TEST(Probe, FindsOneWrongBitOrAMissingCase) {
  Readings card = record_of({});
  card.cases.at("ldmatrix").at(3) ^= 1;
  card.cases.erase("rounding");
  card.cases.at("mma_ordinary").at(0) = 0x7fffffff;
  const Replay result = replay(card);
  ASSERT_EQ(result.differences.size(), 3);
  EXPECT_TRUE(result.differences[0].starts_with("ldmatrix, word 3:"));
  EXPECT_TRUE(result.differences[2].starts_with("rounding is missing"));
  EXPECT_GT(result.share_of_bound, 1);
}

TEST(Probe, LeavesOutWhatTuringLacks) {
  const Readings card = record_of({.compute_capability = 75});
  EXPECT_FALSE(card.cases.contains("mma_integers"));
  EXPECT_TRUE(replay(card).agrees());
}

TEST(Probe, RefusesWhatIsNoRecord) {
  std::istringstream text{"no driver\n"};
  EXPECT_THROW(read_record(text), std::runtime_error);
}

}  // namespace
}  // namespace simt
