// Duplicates, empty clusters, zero weights, zero rows and unusable input.
#include <cmath>
#include <limits>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

using KMeansDegenerate = OnBackend;

TEST_P(KMeansDegenerate, MoreClustersThanRowsIsAnError) {
  EXPECT_THAT(error_of<ConfigError>([] { fit(column(two_groups()), KMeans{.k = 7}, on_device()); }),
              HasSubstr("k is 7, but there are only 6 rows"));
}

TEST_P(KMeansDegenerate, MoreClustersThanDistinctRowsCostsNothingAndWarns) {
  for (const Seeding init : {Seeding::kmeans_plus_plus, Seeding::forgy}) {
    const Result two =
        fit(column({0, 0, 0, 0.1, 0.1, 0.1}), KMeans{.k = 3, .init = init}, on_device());
    EXPECT_EQ(two.objective, 0);
    EXPECT_THAT(sorted_centers(two), Each(::testing::AnyOf(0, 0.1)));
    EXPECT_THAT(two.warnings, ElementsAre(HasSubstr("only 2 distinct rows")));
    const Result one = fit(column(Doubles(6, 0)), KMeans{.k = 2, .init = init}, on_device());
    EXPECT_EQ(one.sizes, (Sizes{6, 0}));
    EXPECT_THAT(one.warnings, ElementsAre(HasSubstr("only 1 distinct row")));
  }
}

TEST_P(KMeansDegenerate, SeedingNeverRepeatsAPoint) {
  const Matrix rows = matrix_of(DType::float32, 1000, 1, [](auto i, auto) { return i / 250 * 10; });
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Result result =
        fit(rows, KMeans{.k = 4, .n_init = 1, .max_iter = 0}, on_device({.seed = seed}));
    ASSERT_EQ(sorted_centers(result), (Doubles{0, 10, 20, 30})) << seed;
  }
}

TEST_P(KMeansDegenerate, ForgyWithAClusterARowTakesEveryRow) {
  const Result result =
      fit(column(two_groups()), KMeans{.k = 6, .init = Seeding::forgy, .max_iter = 0}, on_device());
  EXPECT_EQ(sorted_centers(result), two_groups());
}

TEST_P(KMeansDegenerate, EmptyClustersGetDifferentRows) {
  const Matrix rows = column(two_groups());
  const Result three = fit_from(rows, column({1, 11, 100}), on_device());
  EXPECT_EQ(three.objective, 2.5);
  EXPECT_THAT(three.sizes, Each(Gt(0)));
  const Result four = fit_from(rows, column({1, 11, 100, 200}), on_device());
  EXPECT_THAT(four.sizes, Each(Gt(0)));
  EXPECT_TRUE(four.warnings.empty());
  const Result repeats = fit_from(column({0, 0, 1, 9, 9}), column({1, 100, 200}), on_device());
  EXPECT_EQ(values_of(repeats.centers), (Doubles{1, 9, 0}));
}

TEST_P(KMeansDegenerate, EmptyClustersCanBeKeptOrRefused) {
  const auto fit_with = [](EmptyAction action) {
    return fit_from(column(two_groups()), column({1, 11, 100}), on_device(),
                    {.empty_action = action});
  };
  const Result kept = fit_with(EmptyAction::keep);
  EXPECT_EQ(values_of(kept.centers), (Doubles{1, 11, 100}));
  EXPECT_THAT(kept.warnings, ElementsAre("1 of the 3 clusters are empty"));
  EXPECT_THAT(error_of<DataError>([&] { fit_with(EmptyAction::error); }),
              HasSubstr("1 of the 3 clusters have no rows"));
}

TEST_P(KMeansDegenerate, ARowOfNoWeightIsLabelledButMovesNothing) {
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 1000});
  const Doubles weights{1, 1, 1, 1, 1, 1, 0};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Seeding init = seed % 4 == 0 ? Seeding::forgy : Seeding::kmeans_plus_plus;
    const Result result = fit(rows, KMeans{.k = 2, .init = init, .n_init = 1},
                              on_device({.seed = seed, .weights = weights}));
    ASSERT_EQ(sorted_centers(result), (Doubles{1, 11})) << seed;
    ASSERT_EQ(result.labels[6], result.labels[4]);
  }
  EXPECT_EQ(fit_from(rows, column({1, 11, 1000}), on_device({.weights = weights})).objective, 2.5);
}

TEST_P(KMeansDegenerate, UnusableWeightsAreErrors) {
  const auto message = [](const Doubles& weights) {
    return error_of<DataError>(
        [&] { fit(column({1, 2, 3}), KMeans{.k = 2}, on_device({.weights = weights})); });
  };
  EXPECT_THAT(message({1, -1, 1}), HasSubstr("row 1: the weight -1"));
  EXPECT_THAT(message({1, 1, nan}), HasSubstr("row 2: the weight nan"));
  EXPECT_THAT(message({0, 0, 0}), HasSubstr("every weight is zero"));
  EXPECT_THAT(message({1, 1}), HasSubstr("2 weights for 3 rows"));
}

TEST_P(KMeansDegenerate, AValueThatIsNotFiniteIsNamed) {
  const Model model = fit(column(two_groups()), KMeans{.k = 2}, on_device()).model;
  for (const double bad : {nan, infinity, -infinity}) {
    for (const DType dtype : {DType::float32, DType::float64}) {
      const Matrix rows = column({0, 1, 2, 10, bad, 12}, dtype);
      const auto named = AllOf(HasSubstr("row 4, column 0"), HasSubstr("not a finite number"));
      for (const Scale scale : {Scale::none, Scale::standard, Scale::robust, Scale::unit}) {
        EXPECT_THAT(
            error_of<DataError>([&] { fit(rows, KMeans{.k = 2}, on_device({.scale = scale})); }),
            named);
      }
      EXPECT_THAT(error_of<DataError>([&] { predict(model, rows, 1, on_device().compute); }),
                  named);
    }
    EXPECT_THAT(
        error_of<DataError>([&] { fit_from(column(two_groups()), column({0, bad}), on_device()); }),
        HasSubstr("the starting centres, row 1, column 0"));
  }
}

TEST_P(KMeansDegenerate, ValuesWhoseSquaresLeaveFloat64AreRefused) {
  EXPECT_THAT(error_of<DataError>([] { fit(column({0, 1e200, 1}), KMeans{.k = 2}, on_device()); }),
              HasSubstr("row 1, column 0: 1e+200 is beyond the limit"));
  const Matrix tiny = column({0, 1e-200, 9e-200, 1e-199});
  EXPECT_THAT(error_of<DataError>([&] { fit(tiny, KMeans{.k = 2}, on_device()); }),
              HasSubstr("--scale standard"));
  EXPECT_EQ(fit(tiny, KMeans{.k = 2}, on_device({.scale = Scale::standard})).sizes, (Sizes{2, 2}));
}

TEST_P(KMeansDegenerate, CosineIgnoresLengthAndCountsZeroRows) {
  const Doubles values{3, 0, 0, 0, 0, 2, 50, 0, 0, 1e-3};
  const Doubles starts{0, 7, 1, 1};
  const MatrixView rows{values.data(), 5, 2};
  const Result result = fit_from(rows, {starts.data(), 2, 2}, on_device({.distances = true}),
                                 {.metric = Metric::cosine});
  EXPECT_EQ(values_of(result.centers), (Doubles{0, 1, 1, 0}));
  EXPECT_EQ(to_vector(result.labels), (Labels{1, 0, 0, 1, 0}));
  EXPECT_EQ(to_vector(result.distances), (Doubles{0, 1, 0, 0, 0}));
  EXPECT_EQ(result.within, (Doubles{1, 0}));
  EXPECT_EQ(result.sizes, (Sizes{3, 2}));
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("1 of the rows have length zero")));
  EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
  EXPECT_THAT(error_of<DataError>([] {
                fit(column({0, 0}), KMeans{.k = 1, .metric = Metric::cosine}, on_device());
              }),
              HasSubstr("every row has length zero"));
}

TEST_P(KMeansDegenerate, ACosineCenterWhoseMeanVanishesStays) {
  const Result result =
      fit_from(column({-2, 5}), column({1}), on_device(), {.metric = Metric::cosine});
  EXPECT_EQ(result.centers(0, 0), 1);
  EXPECT_EQ(result.objective, 2);
}

COVEY_ON_EVERY_DEVICE(KMeansDegenerate);

}  // namespace
}  // namespace covey::testing
