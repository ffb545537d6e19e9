#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "host/methods/memetic/improver.hpp"
#include "host/methods/memetic/parents.hpp"
#include "host/methods/memetic/summary.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Blobs of `each` rows, within 0.25 of the points of a square grid.
Matrix grid_of_blobs(std::int64_t side, std::int64_t each) {
  return matrix_of(DType::float64, side * side * each, 2, [&](std::int64_t row, std::int64_t f) {
    const std::int64_t blob = row / each;
    const auto noise = static_cast<double>(seeded_below(1, 2 * row + f, 1001) - 500);
    return static_cast<double>(f == 0 ? blob % side : blob / side) + noise / 2000;
  });
}

void expect_true_report(const Matrix& rows, const Result& result) {
  EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater{}, &HistoryEntry::objective));
  EXPECT_TRUE(std::isfinite(result.history.front().objective));
  EXPECT_EQ(result.history.back().objective, result.objective);
  EXPECT_EQ(result.history.back().evaluations, result.evaluations);
  EXPECT_LE(result.objective, *result.objective_before_polish);
  EXPECT_EQ(predict(result.model, rows).labels, result.labels);
}

/// Small enough for the emulated GPU.
Memetic small(std::int64_t k) {
  return {.k = k, .population = 3, .offspring = 2, .max_iter = 3};
}

class Optima : public OnBackend {};

TEST_P(Optima, TheLeastUsefulCentresGoButNeverBothTwins) {
  const Matrix rows = column({0, 2, 10, 12, 30, 31, 32, 33});
  Bench bench{GetParam(), rows};
  Improver improver{bench.engine, {}, 100, {}};
  // The twins are worth 0, the two at 30.5 and 32.5 are worth 8 each, and the one at 11 is worth
  // 200.
  Solution pool{{1, 1, 11, 30.5, 32.5}};
  ASSERT_TRUE(improver.drop_centers({&pool, 1}, 2, {.max_iter = 1}));
  EXPECT_THAT(pool.centers, ElementsAre(1, 11, 32.5));
}

TEST_P(Optima, AreTheSameOnEveryDeviceAndInAnyUnits) {
  for (std::uint64_t i = 0; i < 3; ++i) {
    SCOPED_TRACE(i);
    const Sample sample{i == 2 ? Kind::lattice : Kind::blobs,
                        i == 0 ? DType::float32 : DType::float64, 70, 3, i};
    const Matrix rows = sample.rows();
    const Matrix scaled =
        matrix_of(rows.dtype(), 70, 3, [&](auto row, auto f) { return 0x1p-40 * rows(row, f); });
    const Doubles weights = i == 1 ? sample.weights() : Doubles{};
    const auto check = [&](auto method) {
      method.metric = i == 2 ? Metric::cosine : Metric::sqeuclidean;
      Settings settings = on_device({.seed = i, .weights = weights});
      const Result result = fit(rows, method, settings);
      expect_true_report(rows, result);
      settings.compute.device = "reference";
      expect_same_fit(result, fit(rows, method, settings));
      EXPECT_EQ(fit(scaled, method, settings).labels, result.labels);
    };
    check(small(9));
    check(BreathingKMeans{.k = 9, .breathing_depth = 2});
  }
}

TEST_P(Optima, MemeticTakesTheStepsOfItsFitness) {
  Memetic method = small(2);
  method.max_iter = 1;
  method.fitness = Fitness::sum_of_distances;
  EXPECT_NEAR(fit(column({0, 1, 8, 100, 101, 108}), method, on_device()).objective, 16, 1e-6);
  method.fitness = Fitness::fcm;
  const Matrix rows = column(two_groups());
  EXPECT_NEAR(fit(rows, method, on_device()).objective, fit(rows, FuzzyCMeans{.k = 2}).objective,
              1e-6);
}

TEST_P(Optima, TakeDegenerateRows) {
  const auto check = [&](auto method) {
    const Doubles weights{1, 1, 1, 1, 1, 1, 0};
    EXPECT_THAT(sorted_centers(fit(column({0, 1, 2, 10, 11, 12, 1000}), method,
                                   on_device({.weights = weights}))),
                ElementsAre(1, 11));
    method.k = 3;
    EXPECT_THAT(fit(column({0, 0, 0, 5, 5, 5}), method, on_device()).warnings,
                Contains(HasSubstr("only 2 distinct rows")));
    EXPECT_EQ(fit(column({0, 1, 5, 9}), method, on_device()).objective, 0.5);
    method.k = 1;
    const Result one = fit(column(two_groups()), method, on_device());
    EXPECT_THAT(values_of(one.centers), ElementsAre(6));
    EXPECT_EQ(one.iterations, 0);
  };
  check(small(2));
  check(BreathingKMeans{.k = 2});
}

TEST_P(Optima, MemeticSearchesASummaryAndScoresAllRows) {
  const Matrix rows = grid_of_blobs(2, 100);
  Memetic method = small(4);
  method.summary_rows = 40;
  const Result result = fit(rows, method, on_device());
  expect_true_report(rows, result);
  EXPECT_THAT(result.sizes, Each(100));
  EXPECT_EQ(result.objective, fit(rows, KMeans{.k = 4}).objective);
}

COVEY_ON_EVERY_DEVICE(Optima);

TEST(Parents, PoolWhatTheMotherLacksOrTakeOneOfEachPair) {
  const Doubles mother{0, 10, 20, 50};
  const Doubles father{52, 21, 0, 11};
  const Parents parents{mother, father, 1};
  std::set<Doubles> local;
  std::set<Doubles> matched;
  for (std::int64_t round = 0; round < 100; ++round) {
    Uniforms draws{{}, 0, round, 0};
    EXPECT_THAT(parents.pooled(4, draws),
                ::testing::UnorderedElementsAre(0, 10, 20, 50, 11, 21, 52));
    const Doubles pool = parents.pooled(2, draws);
    local.emplace(pool.begin() + 4, pool.end());
    matched.insert(parents.matched(draws));
  }
  EXPECT_THAT(local, ElementsAre(Doubles{11, 21}, Doubles{21, 11}, Doubles{52, 21}));
  EXPECT_EQ(matched.size(), 8);
  EXPECT_THAT(matched, Each(ElementsAre(0, AnyOf(10, 11), AnyOf(20, 21), AnyOf(50, 52))));
}

TEST(Summary, KeepsTheWeightAndTheFewRowsThatMatter) {
  const Matrix rows = matrix_of(DType::float64, 50'000, 1, [](std::int64_t row, auto) {
    return row == 777 ? 1e6 : static_cast<double>(seeded_below(1, row, 1000));
  });
  Bench bench{"cpu", rows};
  const Summary summary = summarise(bench.engine, 1000, 4, 0);
  EXPECT_LE(summary.rows.size(), 1001);
  EXPECT_NEAR(std::reduce(summary.weights.begin(), summary.weights.end()), 50'000, 2500);
  const auto outlier = std::ranges::find(summary.rows, 777);
  ASSERT_NE(outlier, summary.rows.end());
  EXPECT_EQ(summary.weights[outlier - summary.rows.begin()], 1);
}

TEST(BestQuality, GivesEveryBlobOfAGridOneCentre) {
  const Matrix rows = grid_of_blobs(10, 20);
  EXPECT_NE(std::ranges::count(fit(rows, KMeans{.k = 100, .init = Seeding::forgy}).sizes, 20), 100);
  for (const Crossover crossover : {Crossover::mixed, Crossover::merge, Crossover::match}) {
    EXPECT_THAT(fit(rows, Memetic{.k = 100, .init = Seeding::forgy, .crossover = crossover}).sizes,
                Each(20));
  }
  const Result breathed = fit(rows, BreathingKMeans{.k = 100, .init = Seeding::forgy});
  EXPECT_THAT(breathed.sizes, Each(20));
  EXPECT_TRUE(breathed.converged);
}

TEST(BestQuality, ALoneIndividualImprovesOnGivenCentresByMutation) {
  const Matrix rows = column({0, 1, 10, 11, 20, 21});
  const Matrix start = column({0, 1, 15.5});
  // Under this fitness nothing breathes.
  const Result result = fit(rows, Memetic{.k = 3,
                                          .fitness = Fitness::sum_of_distances,
                                          .centers = start,
                                          .population = 1,
                                          .mutation_rate = 0});
  EXPECT_GT(result.history.front().objective, 19);
  EXPECT_NEAR(result.objective, 3, 1e-9);
  EXPECT_EQ(fit(rows, BreathingKMeans{.k = 3, .centers = start}).objective, 1.5);
  EXPECT_GT(fit(rows, BreathingKMeans{.k = 3, .centers = start, .breathing_depth = 0}).objective,
            50);
}

TEST(BestQuality, KeepsEveryBudget) {
  const Matrix rows = Sample{Kind::heavy_tail, DType::float32, 400, 2, 1}.rows();
  for (const std::int64_t budget : {1, 2, 3, 5, 9, 20, 47, 101, 333, 700}) {
    SCOPED_TRACE(budget);
    const auto check = [&](auto method) {
      method.max_evaluations = budget;
      const Result result = fit(rows, method);
      EXPECT_LE(result.evaluations, budget);
      EXPECT_GE(result.evaluations, budget / 2);
      expect_true_report(rows, result);
    };
    check(Memetic{.k = 12});
    check(Memetic{.k = 12, .summary_rows = 60});
    check(Memetic{.k = 12, .fitness = Fitness::sum_of_distances});
    check(BreathingKMeans{.k = 12, .n_init = 100});
  }
}

TEST(BestQuality, ReturnsAFitHoweverSoonItMustStop) {
  const Matrix rows = grid_of_blobs(4, 50);
  const auto check = [&](auto method) {
    for (int reports = 0; reports < 400; reports = 2 * reports + 1) {
      std::atomic<bool> interrupt = reports == 0;
      int seen = 0;
      std::set<std::string> stages;
      const auto count = [&](const Progress& progress) {
        stages.emplace(progress.stage);
        if (++seen == reports) interrupt = true;
      };
      const Result result =
          fit(rows, method, {.compute = {.on_progress = count, .interrupt = &interrupt}});
      EXPECT_EQ(result.interrupted, interrupt);
      EXPECT_THAT(result.sizes, Each(::testing::Gt(0)));
      EXPECT_LE(stages.size(), 1);
      expect_true_report(rows, result);
    }
    method.max_seconds = 1e-9;
    const Result cut = fit(rows, method);
    EXPECT_FALSE(cut.converged);
    expect_true_report(rows, cut);
  };
  check(Memetic{.k = 9});
  check(Memetic{.k = 9, .summary_rows = 100});
  check(Memetic{.k = 9, .fitness = Fitness::fcm});
  check(BreathingKMeans{.k = 9});
}

TEST(BestQuality, ABudgetBuysPopulationsUntilSeveralAgree) {
  const Matrix rows = column(two_groups());
  EXPECT_EQ(fit(rows, Memetic{.k = 2}).n_init, 1);
  EXPECT_EQ(fit(rows, Memetic{.k = 2, .n_init = 2}).n_init, 2);
  const Result agreed = fit(rows, Memetic{.k = 2, .max_evaluations = 1'000'000});
  EXPECT_EQ(agreed.n_init, 5);
  EXPECT_TRUE(agreed.converged);
}

TEST(BestQuality, DoesNotDependOnThreads) {
  const Matrix rows = Sample{Kind::heavy_tail, DType::float32, 20'000, 3, 1}.rows();
  const auto check = [&](const auto& method) {
    expect_same_fit(fit(rows, method, {.compute = {.threads = 1}}),
                    fit(rows, method, {.compute = {.threads = 3}}));
  };
  check(small(10));
  check(BreathingKMeans{.k = 10});
}

TEST(BestQuality, RefusesWrongOptions) {
  const auto error = [](const auto& method) {
    return error_of<ConfigError>([&] { fit(column(two_groups()), method); });
  };
  EXPECT_THAT(error(Memetic{.k = 2, .offspring = 0}), HasSubstr("offspring"));
  EXPECT_THAT(error(Memetic{.k = 2, .summary_rows = 7}), HasSubstr("summary_rows"));
  EXPECT_THAT(error(Memetic{.k = 2, .fuzziness = 2}), HasSubstr("--fitness fcm"));
  EXPECT_THAT(error(BreathingKMeans{.k = 7}), HasSubstr("only 6 rows"));
}

}  // namespace
}  // namespace covey::testing
