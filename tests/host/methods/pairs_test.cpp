#include <algorithm>
#include <atomic>
#include <cmath>

#include "host/methods/pairs/density.hpp"
#include "host/methods/pairs/neighbors.hpp"
#include "host/methods/pairs/silhouette.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;
using ::testing::UnorderedElementsAre;

class OverPairs : public OnBackend {
 protected:
  static Doubles seeds(const Doubles& values, std::int64_t k, Seeding init,
                       const Doubles& weights = {}) {
    const KMeans method{.k = k, .init = init, .max_iter = 0, .empty_action = EmptyAction::keep};
    return values_of(fit(column(values), method, on_device({.weights = weights})).centers);
  }

  static Doubles silhouette_of(const Matrix& rows, const Labels& labels,
                               const Doubles& weights = {}, Metric metric = Metric::sqeuclidean) {
    const PreparedRows data{rows, weights, {}, metric, Threads{}};
    Engine engine{make_backend(GetParam()), data, {}};
    return silhouette(engine, labels, std::ranges::max(labels) + 2);
  }
};

TEST_P(OverPairs, SilhouetteByHand) {
  const Labels labels{0, 0, 2, -1, 3, 3};
  const Doubles want{4. / 5, 3. / 4, 0, 0, 3. / 5, 5. / 7};
  const Matrix rows = column({0, 1, 5, 6, 10, 12});
  EXPECT_THAT(silhouette_of(rows, labels), Pointwise(DoubleNear(1e-15), want));
  const Matrix matrix = matrix_of(
      DType::float64, 6, 6, [&](auto i, auto j) { return std::abs(rows(i, 0) - rows(j, 0)); });
  EXPECT_THAT(silhouette_of(matrix, labels, {}, Metric::precomputed),
              Pointwise(DoubleNear(1e-15), want));
  EXPECT_THAT(silhouette_of(column({3, 3, 3, 3}), {0, 0, 1, 1}), ElementsAre(0, 0, 0, 0));
}

TEST_P(OverPairs, SilhouetteCountsWeightsAsRepeats) {
  const Doubles repeated = silhouette_of(column({0, 1, 1, 1, 5, 5, 9}), {0, 0, 0, 0, 1, 1, 2});
  const Doubles weighted = silhouette_of(column({0, 1, 5, 9, 2}), {0, 0, 1, 2, 3}, {1, 3, 2, 1, 0});
  EXPECT_THAT(weighted,
              Pointwise(DoubleNear(1e-15), {repeated[0], repeated[1], repeated[4], 0., 0.}));
}

TEST_P(OverPairs, ARowWithNoDirectionCostsOneFromAllOthers) {
  const Doubles values{1, 0, 2, 0, 0, 0, -1, 0};
  const Matrix rows =
      matrix_of(DType::float64, 4, 2, [&](auto i, auto f) { return values[2 * i + f]; });
  EXPECT_THAT(silhouette_of(rows, {0, 0, 0, 1}, {}, Metric::cosine), ElementsAre(0.75, 0.75, 0, 0));
}

TEST_P(OverPairs, NeighboursLeaveOutTheRowItself) {
  const Matrix rows = column({0, 0, 0, 3, 4});
  Bench bench{GetParam(), rows};
  const Neighbors found = nearest_neighbors(bench.engine, 1);
  EXPECT_THAT(found.rows, ElementsAre(1, 0, 0, 4, 3));
  EXPECT_THAT(found.distances, ElementsAre(0, 0, 0, 1, 1));
  EXPECT_EQ(nearest_neighbors(bench.engine, 9).count, 4);
}

TEST_P(OverPairs, DensitiesByHand) {
  const Matrix rows = column({0, 1, 100});
  const Doubles weights{1, 2, 4};
  Bench bench{GetParam(), rows, weights};
  const double near = std::exp(-0.5);
  EXPECT_THAT(densities(bench.engine, 2, {.bandwidth = 1}),
              Pointwise(DoubleNear(1e-12), {1 + 2 * near, 2 + near, 4.}));
  EXPECT_EQ(densities(bench.engine, 2, {.bandwidth = 1, .sample = 1})[2], 4);
  // The mean cost of two centres is (2 / 3) / 7.
  EXPECT_NEAR(densities(bench.engine, 2, {})[0], 1 + 2 * std::exp(-21.0), 1e-15);
}

TEST_P(OverPairs, FarEfficientByHand) {
  const Doubles values{0, 1, 2, 3, 10, 11, 12, 13};
  EXPECT_THAT(seeds(values, 1, Seeding::far_efficient), ElementsAre(6.5));
  EXPECT_THAT(seeds(values, 2, Seeding::far_efficient), ElementsAre(0.5, 12.5));
  EXPECT_THAT(seeds(values, 3, Seeding::far_efficient), ElementsAre(0, 13, 3));
}

TEST_P(OverPairs, ParkJunTakesCentralRowsOnce) {
  EXPECT_THAT(seeds({-9, 0, 0, 0, 1, 10}, 2, Seeding::park_jun), ElementsAre(0, 1));
}

TEST_P(OverPairs, DensityPassesOverAnOutlier) {
  const Doubles values{0, 1, 2, 20, 21, 22, 40, 41, 42, 55};
  EXPECT_THAT(seeds(values, 3, Seeding::density),
              UnorderedElementsAre(DoubleNear(1, 1), DoubleNear(21, 1), DoubleNear(41, 1)));
}

TEST_P(OverPairs, SeedingsLeaveOutRowsOfNoWeightAndSurviveEqualRows) {
  using enum Seeding;
  for (const Seeding init : {far_efficient, park_jun, density, global, fast_global}) {
    EXPECT_LE(std::ranges::max(seeds({0, 1, 2, 10, 11, 12, 1000}, 3, init, {1, 1, 1, 1, 1, 1, 0})),
              12);
    EXPECT_THAT(seeds({5, 5, 5, 5}, 3, init), ElementsAre(5, 5, 5));
  }
}

TEST_P(OverPairs, GlobalKMeansGivesTheObjectiveAtEveryK) {
  for (const bool fast : {false, true}) {
    const Result result =
        fit(column(two_groups()), GlobalKMeans{.fast = fast, .k = 4}, on_device());
    EXPECT_THAT(result.objective_by_k, ElementsAre(154, 4, 2.5, 1));
    EXPECT_EQ(result.objective, 1);
  }
}

TEST_P(OverPairs, GlobalKMeansDrawsTheSameCandidatesEverywhere) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 120, 3, 2}.rows();
  for (const bool fast : {false, true}) {
    const GlobalKMeans method{.fast = fast, .k = 3, .n_candidates = 4};
    expect_same_fit(fit(rows, method, on_device()),
                    fit(rows, method, {.compute = {.device = "cpu", .threads = 1}}));
  }
}

TEST_P(OverPairs, AStoppedGlobalKMeansSaysWhichCentresAreRandom) {
  const std::atomic<bool> stop = true;
  Settings settings = on_device();
  settings.compute.interrupt = &stop;
  const Result result = fit(column(two_groups()), GlobalKMeans{.k = 3}, settings);
  EXPECT_EQ(result.sizes.size(), 3);
  EXPECT_THAT(result.warnings, ::testing::Contains(::testing::HasSubstr("other 2 are random")));
}

COVEY_ON_EVERY_DEVICE(OverPairs);

TEST(Silhouette, LargeClustersFarFromZeroAgreeWithTheReferenceOnAnyThreads) {
  const Sample sample{Kind::offset, DType::float64, 1500, 11, 1};
  const Matrix rows = sample.rows();
  const Doubles weights = sample.weights();
  Labels labels(sample.n);
  for (std::int64_t i = 0; i < sample.n; ++i)
    labels[i] = static_cast<std::int32_t>(std::sqrt(seeded_below(2, i, 9)));
  const auto on = [&](const std::string& backend, int threads) {
    Bench bench{backend, rows, weights, {.threads = threads}};
    return silhouette(bench.engine, labels, 3);
  };
  const Doubles want = on("reference", 1);
  for (const std::string& backend : cpu_backends()) {
    EXPECT_THAT(on(backend, 1), Pointwise(DoubleNear(1e-10), want)) << backend;
    EXPECT_EQ(on(backend, 1), on(backend, 3)) << backend;
  }
}

}  // namespace
}  // namespace covey::testing
