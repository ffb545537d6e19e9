// The arithmetic that all back ends share, against values worked out by hand or published.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "kernels/steps/distance.hpp"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/random.hpp"
#include "kernels/sum_layout.hpp"

namespace covey {
namespace {

double exact_sum(std::initializer_list<double> values) {
  ExactSum sum{};
  for (const double value : values) sum.add(value);
  return sum.value();
}

TEST(ExactSum, LosesNothingToCancellation) {
  EXPECT_EQ(exact_sum({1e300, 1, -1e300}), 1);
  EXPECT_EQ(exact_sum({-0x1p-1074, 1e308, -1e308}), -0x1p-1074);
  EXPECT_EQ(exact_sum({0.1, 0.2, -0.3}), 0x1p-55);
  EXPECT_EQ(exact_sum({0x1p53, 1, 1}), 0x1p53 + 2);
  EXPECT_EQ(exact_sum({0.0, -0.0}), 0);
}

TEST(ExactSum, ReadsTheSameHoweverTheTotalIsSpreadOverLimbs) {
  const Grid grid{.unit_exponent = -32, .limbs = 2};
  const std::array<std::int64_t, 2> carried{-(std::int64_t{1} << 31), 6};
  const std::array<std::int64_t, 2> uncarried{11 * (std::int64_t{1} << 31), 0};
  EXPECT_EQ(grid.read(carried.data()).rounded(), 5.5);
  EXPECT_EQ(grid.read(uncarried.data()).rounded(), 5.5);
}

TEST(ClusterSums, EqualRowsHaveThemselvesAsTheirMean) {
  const std::vector<double> values(3, 0.1);
  const std::vector<double> weights{0.3, 7e-5, 11};
  const Rows rows{
      .data = values.data(), .n = 3, .d = 1, .row_stride = 1, .weights = weights.data()};
  ClusterSums sums = sum_layout(DType::float64, 1, {0.1, 0.1}, Magnitudes{11, 7e-5});
  std::vector<std::int64_t> words(sums.record_words());
  sums.words = words.data();
  for (int row = 0; row < 3; ++row) sums.move_row(rows, row, -1, 0);
  EXPECT_EQ(sums.count(0), 3);
  EXPECT_EQ(sums.mean(0, 0), 0.1);
}

TEST(SumLayout, GrowsOnlyWithTheRangeOfTheValues) {
  EXPECT_EQ(sum_layout(DType::float32, 3, {255, 1}, std::nullopt).value_grid.limbs, 1);
  EXPECT_EQ(sum_layout(DType::float32, 3, {6, 1e-8}, std::nullopt).value_grid.limbs, 2);
  EXPECT_EQ(sum_layout(DType::float64, 3, {6, 1e-8}, std::nullopt).value_grid.limbs, 3);
  EXPECT_EQ(sum_layout(DType::float32, 3, {1e30, 1e-8}, std::nullopt).value_grid.limbs, 5);
}

TEST(Limits, TheMostRowsFitInALimbAndIndicesPassTwoToThe31) {
  constexpr std::int64_t largest_digit = std::int64_t{1} << digit_bits;
  EXPECT_LE(max_rows, std::numeric_limits<std::int64_t>::max() / largest_digit);
  EXPECT_LE(MassScale{0.999}.mass(0.999), largest_digit);
  EXPECT_EQ(MassScale{1e200}.mass(1e-100), 1);
  EXPECT_EQ((Shape{64, 2'000'000, 128}.values()), 16'384'000'000);
}

TEST(Distance, AddsInTheDefinedOrder) {
  // Features 0 and 8 share a partial sum; added left to right, the small squares would vanish.
  const std::array<double, 9> a{0x1p-27, 1, 0, 0, 0x1p-27, 0, 0, 0, 0x1p-27};
  const std::array<double, 9> origin{};
  EXPECT_EQ(squared_distance(a, origin, 9), 1 + 0x1p-52);
}

TEST(Random, GivesPhiloxsPublishedAnswer) {
  EXPECT_EQ((Random{0, same_bits<Purpose>(std::uint8_t{0})}.bits(0, 0, 0)), 0xe169c58d6627e8d5);
  EXPECT_NE((Random{0, Purpose::forgy}.bits(0, 0, 0)), (Random{0, Purpose::forgy}.bits(1, 0, 0)));
}

}  // namespace
}  // namespace covey
