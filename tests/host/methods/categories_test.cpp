#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/methods/pareto.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using CategoryFits = OnBackend;

/// A row for each word, and a category for each letter.
Matrix words(const std::vector<std::string>& rows) {
  return matrix_of(DType::float32, std::ssize(rows), std::ssize(rows[0]),
                   [&](std::int64_t row, std::int64_t f) { return rows[row][f]; });
}

Matrix six_words() {
  return words({"aaa", "aab", "aba", "ccc", "ccd", "cdc"});
}

/// Three groups, each of which has its own category in about half of its cells.
Matrix noisy_groups(std::int64_t n) {
  return matrix_of(DType::float32, n, 6, [](std::int64_t row, std::int64_t f) {
    return static_cast<double>(seeded_below(f, row, 2) == 0 ? row % 3
                                                            : seeded_below(9 + f, row, 5));
  });
}

Doubles memberships_of(const Model& model, const MatrixView& rows, const Compute& compute) {
  Doubles all;
  memberships(
      model, rows, [&](std::int64_t, const MatrixView& block) { all = values_of(block); }, compute);
  return all;
}

TEST_P(CategoryFits, KModesFindsTheModesAndUnseenValuesMatchNothing) {
  const Result result = fit(six_words(), KModes{.k = 2, .n_init = 1}, on_device());
  EXPECT_EQ(values_of(result.centers), values_of(words({"aaa", "ccc"})));
  EXPECT_EQ(result.objective, 4);
  const Prediction found = predict(result.model, words({"zcc", "zzz"}), 1, on_device().compute);
  EXPECT_EQ(to_vector(found.labels), (Labels{1, 0}));
  EXPECT_EQ(to_vector(found.distances), (Doubles{1, 3}));
}

TEST_P(CategoryFits, CaoTakesDenseRowsFarApart) {
  // Densities are 9, 10, 10, 9, 9 and 3, and the distances from the second row 1, 0, 0, 2, 2 and 3.
  const Matrix rows = words({"aad", "aaa", "aaa", "bab", "bab", "ccc"});
  const KModes method{.k = 2, .n_init = 1, .max_iter = 0};
  EXPECT_EQ(values_of(fit(rows, method, on_device()).centers), values_of(words({"aaa", "bab"})));
}

TEST_P(CategoryFits, WholeWeightsEqualRepeatedRows) {
  const Matrix rows = noisy_groups(90);
  Doubles weights;
  Doubles repeated;
  for (std::int64_t row = 0; row < rows.rows(); ++row) {
    weights.push_back(static_cast<double>(row % 4));
    for (std::int64_t i = 0; i < row % 4 * 6; ++i) repeated.push_back(rows(row, i % 6));
  }
  const auto compare = [&](const auto& method) {
    const Result weighted = fit(rows, method, on_device({.weights = weights}));
    const Result plain = fit({repeated.data(), std::ssize(repeated) / 6, 6}, method, on_device());
    EXPECT_THAT(values_of(weighted.centers), Pointwise(DoubleNear(1e-6), values_of(plain.centers)));
    EXPECT_NEAR(weighted.objective, plain.objective, 1e-6 * plain.objective);
  };
  compare(KModes{.k = 3, .n_init = 1});
  compare(KPrototypes{
      .k = 3, .categorical = {0, 2, 5}, .init = CategorySeeding::cao, .n_init = 1, .tol = 0});
  compare(FuzzyKModes{.k = 3, .centroids = Centroids::fuzzy, .n_init = 1, .max_iter = 5});
}

TEST_P(CategoryFits, HardMethodsGiveTheSameBitsEverywhere) {
  const Matrix rows = noisy_groups(1100);
  const auto compare = [&](const auto& method) {
    const Result result = fit(rows, method, on_device({.seed = 3, .scale = Scale::standard}));
    expect_same_fit(
        result,
        fit(rows, method,
            {.seed = 3, .scale = Scale::standard, .compute = {.device = "cpu", .threads = 1}}));
    EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
  };
  compare(KModes{.k = 9, .n_init = 3});
  compare(KPrototypes{.k = 4, .categorical = {1, 2, 3}, .n_init = 2, .max_iter = 6});
}

TEST_P(CategoryFits, KPrototypesWithoutGammaIsKMeans) {
  const Matrix numbers = Sample{.dtype = DType::float64, .n = 200, .d = 2, .seed = 5}.rows();
  const Matrix rows = matrix_of(DType::float64, 200, 3, [&](std::int64_t row, std::int64_t f) {
    return f < 2 ? numbers(row, f) : static_cast<double>(row % 7);
  });
  const Result got = fit(rows,
                         KPrototypes{.k = 4,
                                     .categorical = {2},
                                     .gamma = 0,
                                     .centers = MatrixView{rows.data<double>(), 4, 3},
                                     .tol = 0},
                         on_device());
  const Result want = fit_from(numbers, {numbers.data<double>(), 4, 2}, on_device(), {.tol = 0});
  EXPECT_EQ(got.labels, want.labels);
  EXPECT_EQ(got.objective, want.objective);
}

TEST_P(CategoryFits, GammaIsTheMeanVarianceAndCategoriesAreNeverScaled) {
  const Doubles rows{0, 7, 0, 2, 7, 0, 0, 9, 6, 2, 9, 6};
  const KPrototypes method{.k = 2, .categorical = {1}};
  const Result plain = fit({rows.data(), 4, 3}, method, on_device());
  EXPECT_EQ(plain.model.gamma, 5);
  EXPECT_EQ(plain.objective, 4);
  const Result scaled = fit({rows.data(), 4, 3}, method, on_device({.scale = Scale::minmax}));
  EXPECT_DOUBLE_EQ(scaled.model.gamma, 0.25);
  EXPECT_EQ(scaled.model.centers(0, 1) + scaled.model.centers(1, 1), 16);
}

TEST_P(CategoryFits, FuzzyMembershipsFollowTheMismatches) {
  const Result result =
      fit(six_words(), FuzzyKModes{.k = 2, .fuzziness = 2, .n_init = 1}, on_device());
  EXPECT_EQ(memberships_of(result.model, words({"aab", "aaa"}), on_device().compute),
            (Doubles{0.75, 0.25, 1, 0}));
  EXPECT_DOUBLE_EQ(result.objective, 4 * (0.75 * 0.75 + 3 * 0.25 * 0.25));
}

TEST_P(CategoryFits, FuzzyModesThatCoincideAreParted) {
  const Matrix twins = words({"aaa", "aaa"});
  const Result result = fit(six_words(), FuzzyKModes{.k = 2, .centers = twins}, on_device());
  EXPECT_EQ(values_of(result.centers), values_of(words({"aaa", "ccc"})));
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
}

TEST_P(CategoryFits, FuzzyCentroidsAreTheSharesOfTheirMemberships) {
  const Matrix rows = noisy_groups(300);
  for (const double m : {1.2, 1.15}) {
    FuzzyKModes method{
        .k = 5, .centroids = Centroids::fuzzy, .fuzziness = m, .n_init = 1, .max_iter = 2};
    const Result before = fit(rows, method, on_device());
    const Doubles u = memberships_of(before.model, rows, on_device().compute);
    Doubles costs;
    transform(
        before.model, rows,
        [&](std::int64_t, const MatrixView& block) { costs = values_of(block); },
        on_device().compute);
    double objective = 0;
    double pull = 0;
    double in_category = 0;
    for (std::int64_t i = 0; i < std::ssize(u); ++i) {
      objective += std::pow(u[i], m) * costs[i];
      if (i % 5 != 4) continue;
      pull += std::pow(u[i], m);
      in_category += rows(i / 5, 1) == 2 ? std::pow(u[i], m) : 0;
    }
    EXPECT_NEAR(before.objective, objective, 1e-12 * objective);
    ++method.max_iter;
    const CategoryShares after = fit(rows, method, on_device()).model.centroids;
    EXPECT_NEAR(after.shares[(after.starts[1] + 2) * 5 + 4], in_category / pull, 1e-12);
  }
}

TEST_P(CategoryFits, ASampleIsFittedAndEveryRowIsScored) {
  const Matrix rows = noisy_groups(200);
  const auto check = [&](const auto& method) {
    const Result result = fit(rows, method, on_device({.train_rows = 60, .distances = true}));
    EXPECT_EQ(result.train_rows, 60);
    const Prediction all = predict(result.model, rows, 1, on_device().compute);
    EXPECT_EQ(all.labels, result.labels);
    EXPECT_EQ(all.distances, result.distances);
    return result.objective / std::accumulate(all.distances.begin(), all.distances.end(), 0.0);
  };
  EXPECT_EQ(check(KModes{.k = 3, .n_init = 1}), 1);
  EXPECT_NEAR(check(KPrototypes{.k = 3, .categorical = {0, 1}, .n_init = 1}), 1, 1e-12);
  EXPECT_NEAR(check(FuzzyKModes{.k = 3, .n_init = 1}), 0.98, 0.02);
  check(NsgaFmc{.k = 3, .population = 4, .max_iter = 2});
}

TEST_P(CategoryFits, NoMemberOfTheFrontDominatesAnother) {
  const Result six = fit(six_words(), NsgaFmc{.k = 2, .population = 6, .max_iter = 3}, on_device());
  EXPECT_THAT(to_vector(six.labels),
              ::testing::AnyOf(Labels{0, 0, 0, 1, 1, 1}, Labels{1, 1, 1, 0, 0, 0}));

  const Matrix rows = noisy_groups(260);
  NsgaFmc method{.k = 5, .population = 8, .max_iter = 6};
  const Result result = fit(rows, method, on_device());
  ASSERT_GT(result.front.size(), 1);
  for (const FrontMember& a : result.front) {
    for (const FrontMember& b : result.front) {
      EXPECT_FALSE(
          dominates({a.objectives[0], -a.objectives[1]}, {b.objectives[0], -b.objectives[1]}));
    }
  }
  ASSERT_EQ(std::ranges::count_if(result.front, &FrontMember::chosen), 1);
  const FrontMember& chosen = *std::ranges::find_if(result.front, &FrontMember::chosen);
  EXPECT_EQ(chosen.labels, result.labels);
  EXPECT_EQ(chosen.objectives[0], result.objective);
  Settings one_thread = on_device();
  one_thread.compute.threads = 1;
  expect_same_fit(result, fit(rows, method, one_thread));
  method.max_iter = 0;
  EXPECT_GE(result.front.back().objectives[1],
            fit(rows, method, on_device()).front.back().objectives[1]);
}

COVEY_ON_EVERY_DEVICE(CategoryFits);

TEST(CategoryLimits, ManyLevelsTakeLittleMemoryAndTooLittleIsRefused) {
  constexpr std::int64_t levels = 70'000;
  const Matrix rows = matrix_of(DType::float32, levels + 2, 1, [](std::int64_t row, std::int64_t) {
    return static_cast<double>(std::min(row, levels - 1));
  });
  const Settings small{.compute = {.device = "cpu", .memory_limit = 16 << 20}};
  const Result result = fit(rows, KModes{.k = 100, .n_init = 1}, small);
  EXPECT_EQ(result.centers(0, 0), levels - 1);
  EXPECT_EQ(result.objective, levels - 100);
  EXPECT_THAT(error_of<ResourceError>([&] { fit(rows, NsgaFmc{.k = 100}, small); }),
              HasSubstr("--memory-limit"));
}

TEST(CategoryLimits, WrongOptionsAreNamed) {
  const Matrix rows = six_words();
  const auto error = [&](const auto& method, const Settings& settings = {}) {
    return error_of<ConfigError>([&] { fit(rows, method, settings); });
  };
  EXPECT_THAT(error(NsgaFmc{.k = 1}), HasSubstr("k: 1 is out of range"));
  EXPECT_THAT(error(FuzzyKModes{.k = 2, .fuzziness = 1}),
              HasSubstr("fuzziness: 1 is out of range"));
  EXPECT_THAT(error(KPrototypes{.k = 2, .categorical = {3}}),
              HasSubstr("categorical: 3 is out of range"));
  EXPECT_THAT(error(KPrototypes{.k = 2}, {.scale = Scale::unit}), HasSubstr("have no length"));
}

TEST(CategoryLimits, AnInterruptedFitStillLabelsEveryRow) {
  const std::atomic<bool> stop = true;
  const Matrix rows = noisy_groups(100);
  const auto check = [&](const auto& method) {
    const Result result = fit(rows, method, {.compute = {.interrupt = &stop}});
    EXPECT_TRUE(result.interrupted);
    EXPECT_EQ(result.iterations, 0);
    EXPECT_EQ(predict(result.model, rows).labels, result.labels);
  };
  check(KModes{.k = 3});
  check(KPrototypes{.k = 3, .categorical = {0}});
  check(FuzzyKModes{.k = 3});
  check(NsgaFmc{.k = 3});
}

}  // namespace
}  // namespace covey::testing
