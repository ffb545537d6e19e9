#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using enum Score;

constexpr Score external[] = {ari, nmi, ami, purity, accuracy, f_measure};
constexpr Score internal[] = {silhouette, calinski_harabasz, davies_bouldin,   ray_turi,
                              mixed_f,    xie_beni,          partition_entropy};

auto near(double value, double tolerance = 1e-12) {
  return Optional(DoubleNear(value, tolerance));
}

TEST(Agreement, TheTableOfIrisGivesItsPublishedScores) {
  const Labels truth{0, 1, 1, 2, 2, 1, -1};
  const Labels found{7, 2'000'000'000, 3, 2'000'000'000, 3, -1, 3};
  const Doubles rows{50, 48, 2, 14, 36, 9, 9};
  EXPECT_THAT(score_against(truth, found, external, rows),
              ElementsAre(near(0.7302, 5e-5), near(0.7582, 5e-5), near(0.7551, 5e-5),
                          near(134.0 / 150), near(134.0 / 150), near(0.8918, 5e-5)));
  EXPECT_THAT(score_against(truth, truth, external), Each(Optional(1.0)));
  EXPECT_THAT(score_against(Labels{-1}, Labels{0}, external), Each(std::nullopt));
}

TEST(Agreement, BillionsOfRowsDoNotOverflow) {
  const Doubles rows{3e9, 1e9, 1e9, 3e9};
  const Score wanted[] = {ari};
  EXPECT_THAT(score_against(Labels{0, 0, 1, 1}, Labels{0, 1, 0, 1}, wanted, rows),
              ElementsAre(near(0.25, 1e-9)));
}

class Scores : public OnBackend {};
COVEY_ON_EVERY_DEVICE(Scores);

TEST_P(Scores, TwoGroupsGiveTheValuesWorkedByHand) {
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 500});
  const ScoreValues values = score(rows, Labels{5, 5, 5, 2, 2, 2, -1}, internal, {}, on_device());
  const auto spread = [](double a, double b) { return a * b / (a + b); };
  const auto entropy = [](double a, double b) {
    const double u = a / (a + b);
    return -u * std::log(u) - (1 - u) * std::log(1 - u);
  };
  EXPECT_THAT(values,
              ElementsAre(near((9.5 / 11 + 0.9 + 7.5 / 9) / 3), near(150), near(4.0 / 30),
                          near(4.0 / 600), near(150), near((spread(1, 121) + spread(1, 81)) / 300),
                          near((entropy(1, 121) + entropy(1, 81)) / 3)));
}

TEST_P(Scores, WholeWeightsAreRepeatedRows) {
  const Matrix rows = Sample{.dtype = DType::float64, .n = 40, .d = 11}.rows();
  Labels labels(40);
  Labels repeated_labels;
  Doubles weights(40);
  Sizes repeats;
  for (std::int32_t row = 0; row < 40; ++row) {
    labels[row] = row % 3;
    weights[row] = row % 4;
    repeats.insert(repeats.end(), row % 4, row);
    repeated_labels.insert(repeated_labels.end(), row % 4, row % 3);
  }
  const Matrix repeated = matrix_of(DType::float64, std::ssize(repeats), 11,
                                    [&](auto row, auto f) { return rows(repeats[row], f); });
  const ScoreValues got = score(rows, labels, internal, {}, on_device({.weights = weights}));
  const ScoreValues want = score(repeated, repeated_labels, internal);
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_THAT(got[i], near(want[i].value_or(NAN), 1e-9)) << i;
  }
}

TEST_P(Scores, OneClusterHasOnlyAnEntropy) {
  ScoreValues want(std::size(internal));
  want.back() = 0;
  EXPECT_EQ(score(column(two_groups()), Labels(6), internal, {}, on_device()), want);
}

TEST_P(Scores, FiveBlobsAreFive) {
  const KRange range{.k_min = 4, .k_max = 6, .n_init = 1, .score_sample = 100, .n_references = 2};
  const Matrix rows = five_blobs();
  const KChoice choice = choose_k(rows, GetParam() == "cpu" ? KRange{} : range, on_device());
  EXPECT_EQ(choice.best_k, 5);
  EXPECT_THAT(choice.reason, HasSubstr("5 of the 5"));
  EXPECT_THAT(choice.warnings, ElementsAre());
  EXPECT_EQ(choice.centers.rows(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(choice.objectives, std::greater{}));
}

TEST(ChooseK, RowsWithoutClustersAreToldApart) {
  const auto uniform = [](std::int64_t row, std::int64_t f) {
    return static_cast<double>(seeded_below(1, 2 * row + f, 1000));
  };
  const auto slanted = [&](std::int64_t row, std::int64_t f) {
    return uniform(row, 0) + (f == 1 ? uniform(row, 1) / 20 : 0);
  };
  for (const Matrix& rows :
       {matrix_of(DType::float64, 600, 2, uniform), matrix_of(DType::float32, 600, 2, slanted)}) {
    const KChoice choice = choose_k(rows, {.k_max = 8});
    EXPECT_EQ(choice.best_k, 1);
    EXPECT_THAT(choice.warnings, Contains(HasSubstr("no clusters")));
  }
  EXPECT_EQ(choose_k(column(Doubles(30, 2))).reason, "all rows are equal");
}

TEST(ChooseK, TheRangeEndsAtTheDistinctRows) {
  const Matrix rows = matrix_of(DType::float64, 90, 1, [](auto row, auto) { return row % 3 * 10; });
  const KChoice choice = choose_k(rows);
  EXPECT_THAT(choice.ks, ElementsAre(2, 3));
  EXPECT_EQ(choice.best_k, 3);
}

}  // namespace
}  // namespace covey::testing
