#include <cmath>
#include <numeric>

#include "host/engine/arithmetic.hpp"
#include "host/methods/matching.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr std::array searches{
    Search::pso,           Search::pso_kmeans, Search::de,  Search::adaptive_de, Search::sfla,
    Search::improved_sfla, Search::ga,         Search::aco, Search::annealing,   Search::immune,
    Search::complex_pso,   Search::harmony,    Search::abc, Search::afsa};

/// Small enough for the emulated GPU.
PopulationSearch small(Search search, std::int64_t k) {
  return {.algorithm = search,
          .k = k,
          .population = 6,
          .max_evaluations = 80,
          .memeplexes = 2,
          .local_iter = 2,
          .ants = 7,
          .tries = 1};
}

class Searches : public OnBackend {};

TEST_P(Searches, FitnessScoresEachSet) {
  const Matrix rows = column(two_groups());
  const Matrix sets = column({1, 11, 0, 100});
  const auto scores = [&](Fitness kind) { return fitness(rows, sets, 2, {kind}, on_device()); };
  EXPECT_THAT(scores(Fitness::sse), ElementsAre(4, 1 + 4 + 100 + 121 + 144));
  EXPECT_THAT(scores(Fitness::sum_of_distances), ElementsAre(4, 36));
  EXPECT_NEAR(scores(Fitness::fcm)[0], 2 * (121.0 / 122 + 81.0 / 82), 1e-14);
  EXPECT_THAT(error_of<ConfigError>([&] { fitness(rows, sets, 3); }), HasSubstr("whole sets"));
}

TEST_P(Searches, FitnessTakesCentresFarOutsideFloat32Rows) {
  const Doubles far =
      fitness(column({1, 2}, DType::float32), column({0x1p100}), 1, {}, on_device());
  EXPECT_THAT(far, ElementsAre(0x1p201));
}

TEST_P(Searches, KeepTheirBudgetAndReportWhatIsTrue) {
  for (std::uint64_t i = 0; i < 6 + searches.size(); ++i) {
    const Sample sample{i % 2 == 0 ? Kind::blobs : Kind::offset,
                        i % 12 < 6 ? DType::float32 : DType::float64, 60, 3, i};
    const Matrix rows = sample.rows();
    const Doubles weights = i % 4 == 1 ? sample.weights() : Doubles{};
    PopulationSearch method = small(searches.at(i < 6 ? i : i - 6), 3);
    method.fitness = static_cast<Fitness>((i + i / 6) % 3);
    method.metric = i % 4 == 2 ? Metric::cosine : Metric::sqeuclidean;
    SCOPED_TRACE(i);
    const Settings settings = on_device({.seed = i, .weights = weights});
    const Result result = fit(rows, method, settings);
    EXPECT_LE(result.evaluations, 80);
    EXPECT_GT(result.evaluations, 50);
    EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater{}, &HistoryEntry::objective));
    EXPECT_EQ(result.history.back().objective, result.objective);
    EXPECT_EQ(result.history.back().evaluations, result.evaluations);
    EXPECT_LE(result.objective, *result.objective_before_polish);
    EXPECT_EQ(predict(result.model, rows, 1, settings.compute).labels, result.labels);
    const FitnessOptions scoring{*method.fitness, method.metric,
                                 result.model.fuzziness > 0 ? result.model.fuzziness : 2};
    EXPECT_NEAR(fitness(rows, result.centers, 3, scoring, settings)[0], result.objective,
                1e-4 * result.objective);
  }
}

TEST_P(Searches, PolishMatchesTheFitness) {
  PopulationSearch method{.k = 1, .population = 2, .max_iter = 1};
  const Matrix rows = column({0, 1, 8});
  EXPECT_THAT(values_of(fit(rows, method, on_device()).centers), ElementsAre(3));
  method.fitness = Fitness::sum_of_distances;
  EXPECT_NEAR(fit(rows, method, on_device()).centers(0, 0), 1, 1e-6);
}

TEST_P(Searches, HybridsTakeAKMeansStepOnEachCandidate) {
  for (const Search search :
       {Search::adaptive_de, Search::pso_kmeans, Search::annealing, Search::ga, Search::immune}) {
    // No row is the mean, so only a step can reach it.
    const PopulationSearch method{.algorithm = search,
                                  .k = 1,
                                  .population = 4,
                                  .max_iter = 1,
                                  .polish = false,
                                  .mode = HybridMode::interleaved};
    const Result result = fit(column({0, 1, 8}), method, on_device());
    EXPECT_THAT(values_of(result.centers), ElementsAre(3));
    const std::int64_t elites = search == Search::ga || search == Search::immune ? 2 : 0;
    EXPECT_EQ(result.evaluations, 2 * (4 + 4 - elites));
  }
}

TEST_P(Searches, ARowOnTheCentreHoldsBackWeiszfeldsStep) {
  // The others pull towards 3 with a force of 2, against the resting row's 1.
  const Matrix start = column({0});
  const PopulationSearch method{.k = 1,
                                .fitness = Fitness::sum_of_distances,
                                .centers = start,
                                .population = 1,
                                .max_iter = 0,
                                .local_steps = 1,
                                .polish = false};
  const Result result = fit(column({0, 2, 6}), method, on_device());
  EXPECT_NEAR(result.centers(0, 0), 1.5, 1e-14);
  EXPECT_EQ(result.evaluations, 2);
}

TEST_P(Searches, LeaveNoClusterEmptyAndIgnoreRowsOfNoWeight) {
  const Matrix start = column({1, 11, 100});
  const Doubles weights{1, 1, 1, 1, 1, 1, 0};
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 1000});
  const PopulationSearch lone{
      .k = 3, .centers = start, .population = 1, .max_iter = 0, .polish = false};
  const Result filled = fit(rows, lone, on_device({.weights = weights}));
  EXPECT_EQ(filled.objective, 3);
  for (const Search search : searches) {
    const Result result = fit(rows, small(search, 2), on_device({.weights = weights}));
    EXPECT_THAT(sorted_centers(result), Pointwise(DoubleNear(0.05), {1.0, 11.0}));
    EXPECT_THAT(fit(column({0, 0, 0, 5, 5, 5}), small(search, 3), on_device()).warnings,
                Contains(HasSubstr("only 2 distinct rows")));
  }
}

TEST_P(Searches, DependOnNeitherUnitsNorThreads) {
  const std::int64_t n = GetParam() == "cpu" ? 30'000 : 40;
  const Matrix rows = Sample{Kind::blobs, DType::float32, n, 2, 2}.rows();
  const Matrix scaled =
      matrix_of(rows.dtype(), n, 2, [&](auto i, auto f) { return 0x1p-40 * rows(i, f); });
  for (const Search search : searches) {
    const Result want = fit(rows, small(search, 4), on_device({.compute = {.threads = 1}}));
    expect_same_fit(fit(rows, small(search, 4), on_device({.compute = {.threads = 3}})), want);
    EXPECT_EQ(fit(scaled, small(search, 4), on_device()).labels, want.labels);
  }
}

TEST_P(Searches, StopForWantOfGainOrWhenInterrupted) {
  PopulationSearch method{
      .k = 2, .population = 4, .patience = 3, .local_steps = 1, .polish = false};
  const Result patient = fit(column(two_groups()), method, on_device());
  EXPECT_EQ(patient.iterations, 3);
  EXPECT_TRUE(patient.converged);

  const std::atomic<bool> interrupt = true;
  const Result cut = fit(column(two_groups()), small(Search::sfla, 2),
                         on_device({.compute = {.interrupt = &interrupt}}));
  EXPECT_TRUE(cut.interrupted);
  EXPECT_EQ(cut.iterations, 0);
  EXPECT_THAT(cut.sizes, Each(::testing::Gt(0)));
}

TEST_P(Searches, ALoneFishStillImproves) {
  const Matrix start = column({0});
  const PopulationSearch method{.algorithm = Search::afsa,
                                .k = 1,
                                .centers = start,
                                .population = 1,
                                .max_iter = 10,
                                .polish = false};
  const Result result = fit(column({0, 10}), method, on_device());
  EXPECT_EQ(result.history.front().objective, 100);
  EXPECT_LT(result.objective, 80);
}

COVEY_ON_EVERY_DEVICE(Searches);

TEST(SearchArithmetic, IsFloat64FarFromTheOrigin) {
  const auto type_for = [](Kind kind) {
    const Matrix rows = Sample{kind, DType::float32, 500, 2, 1}.rows();
    Bench bench{"cpu", rows};
    return fast_arithmetic(bench.engine, {}, 3).dtype;
  };
  EXPECT_EQ(type_for(Kind::blobs), DType::float32);
  EXPECT_EQ(type_for(Kind::offset), DType::float64);
}

TEST(SearchMemory, DoesNotGrowWithRowsTimesPopulation) {
  // A label for each row and individual would take 400 MB.
  const Matrix rows = Sample{Kind::blobs, DType::float32, 500'000, 2, 1}.rows();
  const PopulationSearch method{.k = 2, .population = 200, .max_iter = 1, .polish = false};
  const Result result = fit(rows, method, {.compute = {.device = "cpu", .memory_limit = 48 << 20}});
  EXPECT_EQ(result.evaluations, 400);
}

TEST(SearchOptions, PsoIterIsNotCutByTheDefaultGenerations) {
  const PopulationSearch method{.algorithm = Search::pso_kmeans, .k = 2, .pso_iter = 400};
  EXPECT_EQ(fit(column(two_groups()), method).iterations, 400);
}

TEST(SearchOptions, AreRefusedWithARemedy) {
  const auto error = [](const PopulationSearch& method) {
    return error_of<ConfigError>([&] { fit(column(two_groups()), method); });
  };
  EXPECT_THAT(error({.algorithm = Search::de, .k = 2, .population = 3}), HasSubstr("population"));
  EXPECT_THAT(error({.algorithm = Search::sfla, .k = 2, .population = 15}), HasSubstr("too few"));
  EXPECT_THAT(error({.algorithm = Search::ga, .k = 2, .population = 2}), HasSubstr("--elites"));
  EXPECT_THAT(error({.k = 2, .max_evaluations = 39}), HasSubstr("first population"));
  EXPECT_THAT(error({.k = 2, .fuzziness = 2}), HasSubstr("--fitness fcm"));
}

TEST(Matching, FindsTheLeastOfAllPairings) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto cost = [&](std::int64_t a, std::int64_t b) {
      return static_cast<double>(seeded_below(seed, 5 * a + b, 10));
    };
    const auto total = [&](const Sizes& items) {
      double sum = 0;
      for (std::int64_t place = 0; place < 5; ++place) sum += cost(place, items[place]);
      return sum;
    };
    Sizes items{0, 1, 2, 3, 4};
    const Sizes found = least_cost_matching(5, cost);
    ASSERT_TRUE(std::ranges::is_permutation(found, items));
    do {
      ASSERT_LE(total(found), total(items));
    } while (std::ranges::next_permutation(items).found);
  }
}

}  // namespace
}  // namespace covey::testing
