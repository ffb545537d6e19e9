// The further seedings, and k-means with boundaries, bounds on sizes, or rivals.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class Variants : public OnBackend {
 protected:
  static Doubles seeds(const MatrixView& rows, std::int64_t k, Seeding init,
                       Settings settings = {}) {
    const KMeans method{.k = k, .init = init, .n_init = 1, .max_iter = 0};
    return values_of(fit(rows, method, on_device(std::move(settings))).centers);
  }
};
COVEY_ON_EVERY_DEVICE(Variants);

TEST_P(Variants, MaximinTakesTheFarthestRowsThatHaveWeight) {
  EXPECT_THAT(seeds(column({0, 1, 4, 10}), 3, Seeding::maximin), ElementsAre(10, 0, 4));
  const Doubles weights{1, 1, 1, 1, 0};
  EXPECT_THAT(seeds(column({0, 1, 4, 10, 99}), 3, Seeding::maximin, {.weights = weights}),
              ElementsAre(10, 0, 4));
}

TEST_P(Variants, ARandomPartitionStartsNearTheMeanAndLeavesNoneEmpty) {
  const Matrix rows = matrix_of(DType::float64, 3000, 1, [](auto row, auto) { return row % 101; });
  EXPECT_THAT(seeds(rows, 3, Seeding::random_partition), Each(DoubleNear(50, 4)));
  Doubles each_alone = seeds(column(two_groups()), 6, Seeding::random_partition);
  std::ranges::sort(each_alone);
  EXPECT_EQ(each_alone, two_groups());
}

TEST_P(Variants, BradleyAndFayyadStartLowerThanForgy) {
  const Matrix rows = Sample{.n = 400, .d = 2, .seed = 3}.rows();
  const auto start = [&](Seeding init, std::uint64_t seed) {
    const KMeans method{.k = 4, .init = init, .n_init = 1, .max_iter = 0, .n_subsamples = 3};
    return fit(rows, method, on_device({.seed = seed})).objective;
  };
  EXPECT_LT(start(Seeding::bradley_fayyad, 0) + start(Seeding::bradley_fayyad, 1),
            start(Seeding::forgy, 0) + start(Seeding::forgy, 1));
}

TEST_P(Variants, ADoubtfulRowLiesOnBothBoundaries) {
  const Matrix rows = column({0, 1, 5, 9, 10});
  const Matrix starts = column({0.5, 9.5});
  const Result result = fit(rows, RoughKMeans{.k = 2, .centers = starts}, on_device());
  EXPECT_THAT(values_of(result.centers), Pointwise(DoubleNear(1e-12), Doubles{1.85, 8.15}));
  EXPECT_TRUE(result.converged);
  Doubles shares;
  memberships(
      result.model, rows, [&](std::int64_t, const MatrixView& block) { shares = values_of(block); },
      on_device().compute);
  EXPECT_THAT(shares, ElementsAre(1, 0, 1, 0, 0.5, 0.5, 0, 1, 0, 1));
}

TEST_P(Variants, DensityWeightsResistAnOutlier) {
  const Matrix rows = column({0, 0.1, 0.2, 0.3, 0.4, 10, 10.1, 10.2, 10.3, 10.4, 16});
  const Matrix starts = column({0, 10});
  const auto second_center = [&](bool density_weighted) {
    const RoughKMeans method{.k = 2, .centers = starts, .density_weighted = density_weighted};
    return fit(rows, method, on_device()).centers(1, 0);
  };
  EXPECT_NEAR(second_center(false), 67.0 / 6, 1e-12);
  EXPECT_LT(second_center(true), 10.6);
}

TEST_P(Variants, EqualSizesCostMore) {
  const Result result =
      fit(column({0, 1, 2, 10}), BalancedKMeans{.k = 2, .n_init = 1}, on_device());
  EXPECT_EQ(result.objective, 32.5);
  EXPECT_THAT(result.sizes, ElementsAre(2, 2));
}

double cheapest_legal_cost(const Matrix& rows, const Doubles& weights, const Matrix& centers,
                           std::int64_t least, std::int64_t most) {
  double best = HUGE_VAL;
  for (int code = 0; code < std::pow(3, rows.rows()); ++code) {
    Sizes sizes(3);
    double cost = 0;
    for (int row = 0, rest = code; row < rows.rows(); ++row, rest /= 3) {
      ++sizes[rest % 3];
      for (int f = 0; f < 2; ++f) {
        cost += weights[row] * std::pow(rows(row, f) - centers(rest % 3, f), 2);
      }
    }
    if (std::ranges::min(sizes) >= least && std::ranges::max(sizes) <= most) {
      best = std::min(best, cost);
    }
  }
  return best;
}

TEST_P(Variants, TheBoundedAssignmentIsTheCheapest) {
  for (std::uint64_t seed = 0; seed < (GetParam() == "cuda" ? 4U : 36U); ++seed) {
    const auto drawn = [&](std::int64_t count, std::int64_t offset) {
      return matrix_of(DType::float64, count, 2, [&](std::int64_t row, std::int64_t f) {
        return seeded_below(seed, offset + 2 * row + f, seed % 2 == 0 ? 3 : 1000);
      });
    };
    const Matrix rows = drawn(7, 0);
    const Matrix starts = drawn(3, 100);
    Doubles weights(7, 1);
    for (int row = 0; row < 7 && seed % 4 > 1; ++row) weights[row] += row % 3;
    const auto [least, most] =
        std::to_array<std::pair<int, int>>({{2, 3}, {0, 3}, {2, 7}})[seed % 3];
    const BalancedKMeans method{.k = 3,
                                .centers = starts,
                                .size_min = least,
                                .size_max = most,
                                .max_iter = static_cast<std::int64_t>(seed % 5)};
    const Result result = fit(rows, method, on_device({.weights = weights}));
    const double best = cheapest_legal_cost(rows, weights, result.centers, least, most);
    EXPECT_NEAR(result.objective, best, 1e-12 * best) << seed;
    EXPECT_GE(std::ranges::min(result.sizes), least) << seed;
    EXPECT_LE(std::ranges::max(result.sizes), most) << seed;
  }
}

TEST_P(Variants, EqualRowsAreDealtOutEvenly) {
  const Result result =
      fit(column(Doubles(3000, 7)), BalancedKMeans{.k = 5, .n_init = 1}, on_device());
  EXPECT_THAT(result.sizes, Each(600));
}

TEST(Balancing, AFarOutlierStillGetsItsShareOfTheRows) {
  const Matrix rows = matrix_of(DType::float64, 20'000, 2, [](std::int64_t row, std::int64_t f) {
    return row == 0 ? 1e9 : static_cast<double>(seeded_below(0, 2 * row + f, 1000)) / 100;
  });
  EXPECT_THAT(fit(rows, BalancedKMeans{.k = 5, .n_init = 1, .max_iter = 1}).sizes, Each(4000));
}

TEST_P(Variants, BoundsThatCannotHoldTheRowsAreRefused) {
  const Matrix rows = column(two_groups());
  EXPECT_THAT(
      error_of<ConfigError>([&] { fit(rows, BalancedKMeans{.k = 2, .size_max = 2}, on_device()); }),
      HasSubstr("raise it to 3"));
  EXPECT_THAT(
      error_of<ConfigError>([&] { fit(rows, BalancedKMeans{.k = 2, .size_min = 4}, on_device()); }),
      HasSubstr("lower it to 3"));
}

TEST_P(Variants, RivalsLeaveOneCenterForEachBlob) {
  const Result result = fit(five_blobs(), RivalLearning{.k = 10}, on_device());
  EXPECT_THAT(result.sizes, ElementsAre(100, 100, 100, 100, 100));
}

TEST_P(Variants, NeitherTheDeviceNorTheScaleChangesAFit) {
  const auto check = [&](const auto& method, const Sample& sample) {
    const Matrix rows = sample.rows();
    const Doubles weights = sample.weights();
    const Result want = fit(rows, method, {.weights = weights, .compute = {.device = "reference"}});
    expect_same_fit(fit(rows, method, on_device({.weights = weights})), want);
    if (GetParam() != "cpu") return;
    const Matrix tiny = matrix_of(sample.dtype, sample.n, sample.d,
                                  [&](auto row, auto f) { return rows(row, f) * 0x1p-40; });
    EXPECT_EQ(fit(tiny, method, on_device({.weights = weights})).labels, want.labels);
  };
  for (const Sample sample : {Sample{Kind::lattice, DType::float32, 300, 3},
                              Sample{Kind::offset, DType::float64, 150, 19}}) {
    check(RoughKMeans{.k = 4, .init = Seeding::maximin, .max_iter = 3}, sample);
    check(BalancedKMeans{.k = 4, .init = Seeding::random_partition, .n_init = 1, .max_iter = 3},
          sample);
  }
}

}  // namespace
}  // namespace covey::testing
