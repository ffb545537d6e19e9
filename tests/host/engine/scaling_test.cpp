#include "host/engine/scaling.hpp"

#include <cmath>

#include "host/engine/statistics.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

Doubles scaled(const Doubles& values, Scale kind, const Doubles& weights = {}) {
  const Scaling scaling = fit_scaling(column(values), weights, kind, Threads{});
  Doubles out;
  for (const double value : values) out.push_back((value - scaling.shift[0]) * scaling.factor[0]);
  return out;
}

TEST(Scaling, GivesTheTextbookValues) {
  Doubles small = two_groups();
  for (double& value : small) value *= 1e-12;
  EXPECT_THAT(scaled(small, Scale::standard),
              Pointwise(DoubleNear(1e-4), {-1.1843, -0.9869, -0.7895, 0.7895, 0.9869, 1.1843}));
  EXPECT_EQ(scaled({2, 4, 10}, Scale::minmax), (Doubles{0, 0.25, 1}));
  EXPECT_EQ(scaled({0, 4, 8, 12, 100}, Scale::robust), (Doubles{-1, -0.5, 0, 0.5, 11.5}));
  EXPECT_EQ(scaled({0, 0, 0, 0, 10}, Scale::robust), (Doubles{0, 0, 0, 0, 2.5}));
}

TEST(Scaling, FollowsTheWeights) {
  EXPECT_EQ(scaled({0, 10, 42}, Scale::standard, {4, 1, 0}), (Doubles{-0.5, 2, 10}));
  EXPECT_EQ(scaled({0, 8, 16}, Scale::minmax, {4, 1, 0}), (Doubles{0, 1, 2}));
}

TEST(ClusterMeans, AreWeightedAndUndefinedForAnEmptyCluster) {
  const Doubles weights{3, 1, 1, 0};
  const Labels labels{0, 0, 2, 1};
  const Matrix means = cluster_means(column({0, 8, 1e30, 5}), weights, labels, 3, Threads{});
  EXPECT_EQ(means(0, 0), 2);
  EXPECT_TRUE(std::isnan(means(1, 0)));
  EXPECT_EQ(means(2, 0), 1e30);
}

using ScaledFit = OnBackend;

TEST_P(ScaledFit, AConstantColumnStaysHarmless) {
  const Matrix rows = matrix_of(DType::float64, 6, 2,
                                [](auto i, auto f) { return f == 0 ? two_groups()[i] : 0.1; });
  const Doubles starts{0, 0.1, 12, 0.1};
  const Doubles newcomer{12, 0.2};
  for (const Scale scale : {Scale::standard, Scale::minmax, Scale::robust}) {
    const Result result = fit_from(rows, {starts.data(), 2, 2}, on_device({.scale = scale}));
    EXPECT_EQ(to_vector(result.labels), (Labels{0, 0, 0, 1, 1, 1}));
    EXPECT_THAT(values_of(result.centers), Pointwise(DoubleNear(1e-14), {1.0, 0.1, 11.0, 0.1}));
    EXPECT_EQ(predict(result.model, {newcomer.data(), 1, 2}, 1, on_device().compute).labels[0], 1);
  }
}

TEST_P(ScaledFit, MatchesTheReferenceAndPredictsItsOwnLabels) {
  const Matrix rows = Sample{Kind::offset, DType::float32, 300, 21, 1}.rows();
  for (const auto& [scale, metric] : {std::pair{Scale::standard, Metric::sqeuclidean},
                                      {Scale::robust, Metric::cosine},
                                      {Scale::unit, Metric::sqeuclidean}}) {
    const KMeans method{.k = 14, .metric = metric, .n_init = 1, .max_iter = 8};
    const Result result = fit(rows, method, on_device({.scale = scale}));
    expect_same_fit(result,
                    fit(rows, method, {.scale = scale, .compute = {.device = "reference"}}));
    EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
  }
}

COVEY_ON_EVERY_DEVICE(ScaledFit);

}  // namespace
}  // namespace covey::testing
