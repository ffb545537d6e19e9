// k-means||, train_rows and mini-batches: all that fits a part of the rows.
#include "host/methods/sampling.hpp"
#include "kernels/steps/random.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class SampledFits : public OnBackend {
 protected:
  template <class Method>
  static void expect_like_reference(const MatrixView& rows, const Method& method,
                                    Settings settings) {
    const Result got = fit(rows, method, on_device(settings));
    settings.compute.device = "reference";
    expect_same_fit(got, fit(rows, method, settings));
    EXPECT_EQ(predict(got.model, rows, 1, on_device().compute).labels, got.labels);
  }
};

TEST_P(SampledFits, ParallelSeedingFindsEachOfKRepeatedValues) {
  const Matrix rows = matrix_of(DType::float64, 200, 1, [](auto i, auto) { return i % 4 * 10; });
  KMeans method{.k = 4, .init = Seeding::kmeans_parallel, .n_init = 1, .max_iter = 0};
  method.rounds = 1;
  method.oversampling = 0.25;  // too few, so that rounds must be added
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    EXPECT_EQ(fit(rows, method, on_device({.seed = seed})).objective, 0);
  }
  method.k = 6;
  EXPECT_THAT(fit(rows, method, on_device()).warnings, Contains(HasSubstr("only 4 distinct")));
}

TEST_P(SampledFits, GiveTheSameBitsOnEveryDevice) {
  const Sample sample{Kind::blobs, DType::float32, 400, 5, 3};
  const Matrix rows = sample.rows();
  const Doubles weights = sample.weights();
  const Settings settings{.seed = 2, .weights = weights, .scale = Scale::standard};
  expect_like_reference(rows, KMeans{.k = 7, .init = Seeding::kmeans_parallel, .n_init = 2},
                        settings);
  expect_like_reference(
      rows,
      MiniBatchKMeans{
          .k = 5, .metric = Metric::cosine, .n_init = 1, .batch_size = 32, .max_iter = 1},
      settings);
  Settings sampled = settings;
  sampled.train_rows = 50;
  expect_like_reference(rows, KMeans{.k = 4, .n_init = 1}, sampled);
}

TEST_P(SampledFits, NeverUseARowOfNoWeight) {
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 1000, 2000});
  const Doubles weights{1, 1, 1, 1, 1, 1, 0, 0};
  const auto near_groups = Pointwise(DoubleNear(1), {1.0, 11.0});
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Settings settings = on_device({.seed = seed, .weights = weights});
    const KMeans parallel{.k = 2, .init = Seeding::kmeans_parallel, .n_init = 1};
    EXPECT_THAT(sorted_centers(fit(rows, parallel, settings)), near_groups);
    EXPECT_THAT(sorted_centers(fit(rows, MiniBatchKMeans{.k = 2, .max_iter = 4}, settings)),
                near_groups);
    settings.train_rows = 7;
    EXPECT_EQ(fit(rows, KMeans{.k = 2}, settings).objective, 4);
  }
}

TEST_P(SampledFits, ASampleIsReportedAndTheObjectiveCoversAllRows) {
  const Matrix rows = matrix_of(DType::float64, 1000, 1, [](auto i, auto) { return i; });
  const Settings settings = on_device({.train_rows = 10});
  const Result result = fit(rows, KMeans{.k = 1}, settings);
  const double off = result.centers(0, 0) - 499.5;
  EXPECT_NE(off, 0);
  EXPECT_EQ(result.train_rows, 10);
  EXPECT_THAT(result.sizes, ElementsAre(1000));
  EXPECT_DOUBLE_EQ(result.objective, 83'333'250 + 1000 * off * off);

  const Result fuzzy = fit(rows, FuzzyCMeans{.k = 2, .n_init = 1}, settings);
  EXPECT_DOUBLE_EQ(fuzzy.objective,
                   fitness(rows, fuzzy.centers, 2, {Fitness::fcm}, on_device())[0]);
  const PopulationSearch frogs{
      .k = 2, .fitness = Fitness::sum_of_distances, .population = 2, .max_evaluations = 8};
  const Result found = fit(rows, frogs, settings);
  EXPECT_NEAR(found.objective, fitness(rows, found.centers, 2, {*frogs.fitness}, on_device())[0],
              1e-6);
  EXPECT_THAT(error_of<ConfigError>([&] { fit(rows, KMeans{.k = 11}, settings); }),
              HasSubstr("too few"));
}

TEST_P(SampledFits, PartialFitsKeepRunningMeansInTheFirstScaling) {
  const Matrix start = column({0, 10});
  const MiniBatchKMeans method{.k = 2, .centers = start};
  const Result first =
      partial_fit(column({0, 2, 8}), method, nullptr, on_device({.scale = Scale::minmax}));
  EXPECT_THAT(values_of(first.centers), ElementsAre(1, 8));
  const Doubles weights{2, 3};
  const Result second =
      partial_fit(column({3, 16}), method, &first.model, on_device({.weights = weights}));
  EXPECT_THAT(values_of(second.centers), ElementsAre(2, 14));
  EXPECT_THAT(second.model.counts, ElementsAre(4, 4));
  EXPECT_THAT(values_of(partial_fit(column({7}), method, &second.model, on_device()).centers),
              Pointwise(DoubleNear(1e-12), {3.0, 14.0}));
}

TEST_P(SampledFits, AMiniBatchCentreThatGetsNoRowsMoves) {
  const Matrix start = column({1, 11, 100});
  const MiniBatchKMeans method{.k = 3, .centers = start, .max_iter = 12, .patience = 0};
  EXPECT_THAT(fit(column(two_groups()), method, on_device()).sizes, Each(::testing::Gt(0)));
}

COVEY_ON_EVERY_DEVICE(SampledFits);

TEST(MiniBatches, ComeWithinTwoPercentOfLloyd) {
  const Matrix rows = matrix_of(DType::float32, 100'000, 4, [](auto i, auto f) {
    return static_cast<double>(100 * seeded_below(9, i % 10 * 4 + f, 50) + seeded_below(f, i, 200));
  });
  const Result result = fit(rows, MiniBatchKMeans{.k = 10});
  EXPECT_TRUE(result.converged);
  EXPECT_LT(result.objective, 1.02 * fit(rows, KMeans{.k = 10}).objective);
}

TEST(Sampling, IsEvenAndWithoutRepeats) {
  Sizes counts(10);
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const Sizes chosen = sample_evenly({.n = 10}, 3, {seed, Purpose::train_rows});
    ASSERT_EQ(chosen.size(), 3);
    ASSERT_EQ(std::ranges::adjacent_find(chosen, std::greater_equal{}), chosen.end());
    for (const std::int64_t row : chosen) ++counts[row];
  }
  for (const std::int64_t count : counts) EXPECT_NEAR(count, 600, 80);
}

}  // namespace
}  // namespace covey::testing
