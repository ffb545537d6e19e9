// Whole fits repeat to the bit, and what they report is true.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "host/methods/kmeans.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

Result fit_on(const std::string& backend, const MatrixView& rows, const KMeans& method,
              const Settings& settings, const BackendOptions& options = {}) {
  Bench bench{backend, rows, settings.weights, options};
  return fit_method(bench.engine, method, settings);
}

using SameBits = OnBackend;

TEST_P(SameBits, AsTheReferenceOnEveryKindOfData) {
  for (std::uint64_t seed = 0; seed < 2L * kinds; ++seed) {
    const Sample sample{
        static_cast<Kind>(seed % kinds), seed < kinds ? DType::float32 : DType::float64,
        150 + seeded_below(seed, 0, 200), 1 + seeded_below(seed, 1, seed % 2 == 0 ? 6 : 50), seed};
    SCOPED_TRACE(sample.describe());
    const Matrix rows = sample.rows();
    const Doubles weights = seed % 3 == 0 ? sample.weights() : Doubles{};
    const KMeans method{.k = 2 + seeded_below(seed, 2, 30),
                        .init = seed % 4 == 3 ? Seeding::forgy : Seeding::kmeans_plus_plus,
                        .n_init = 2,
                        .max_iter = 12};
    const Settings settings{.seed = seed, .weights = weights};
    expect_same_fit(fit_on(GetParam(), rows, method, settings),
                    fit_on("reference", rows, method, settings));
  }
}

COVEY_ON_FAST_BACKENDS(SameBits);

TEST(SameBitsOnTheCpu, AtAnyThreadCount) {
  // The second has so many sums that the threads share them.
  for (const auto& [n, d, k] : {std::tuple{30'000, 5, 20}, {3000, 500, 300}}) {
    const Sample sample{Kind::blobs, DType::float32, n, d, 3};
    const Matrix rows = sample.rows();
    const Doubles weights = sample.weights();
    const KMeans method{.k = k, .n_init = 1, .max_iter = 5};
    const Result want = fit_on("cpu", rows, method, {.weights = weights}, {.threads = 1});
    for (const int threads : {2, 3, 7}) {
      ASSERT_EQ(Threads{threads}.count(), threads);
      expect_same_fit(fit_on("cpu", rows, method, {.weights = weights}, {.threads = threads}),
                      want);
    }
  }
}

using KMeansContract = OnBackend;

TEST_P(KMeansContract, RowOrderDoesNotMatterGivenTheStarts) {
  for (const Kind kind : {Kind::blobs, Kind::lattice}) {
    const std::int64_t n = 2503;  // prime, and enough for the variance to be sampled
    const Matrix rows = Sample{kind, DType::float64, n, 4, 1}.rows();
    const auto source = [&](std::int64_t row) { return row * 611 % n; };
    const Matrix shuffled =
        matrix_of(DType::float64, n, 4, [&](auto i, auto f) { return rows(source(i), f); });
    // Equal starts leave clusters empty, to be refilled from among tied rows.
    const Matrix starts =
        matrix_of(DType::float64, 9, 4, [&](auto c, auto f) { return rows(c % 5, f); });
    const Result want = fit_from(rows, starts, on_device(), {.tol = 1e-2});
    Result got = fit_from(shuffled, starts, on_device(), {.tol = 1e-2});
    const Labels labels = to_vector(got.labels);
    for (std::int64_t row = 0; row < n; ++row) got.labels[source(row)] = labels[row];
    expect_same_fit(got, want);
  }
}

TEST_P(KMeansContract, WholeWeightsEqualRepeatedRows) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 200, 3, 2}.rows();
  Doubles weights;
  Doubles repeated;
  for (std::int64_t row = 0; row < rows.rows(); ++row) {
    weights.push_back(static_cast<double>(row % 4));
    for (std::int64_t i = 0; i < 3 * (row % 4); ++i) repeated.push_back(rows(row, i % 3));
  }
  const MatrixView starts{rows.data<double>(), 5, 3};
  const Result weighted = fit_from(rows, starts, on_device({.weights = weights}), {.tol = 0});
  const Result plain =
      fit_from({repeated.data(), std::ssize(repeated) / 3, 3}, starts, on_device(), {.tol = 0});
  EXPECT_EQ(values_of(weighted.centers), values_of(plain.centers));
  EXPECT_DOUBLE_EQ(weighted.objective, plain.objective);
}

TEST_P(KMeansContract, AChangeOfScaleChangesNoLabel) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 2100, 3, 4}.rows();
  const KMeans method{.k = 9, .n_init = 1, .tol = 1e-3};
  const Result want = fit(rows, method, on_device());
  for (const double unit : {0x1p40, 0x1p-40}) {
    const Matrix scaled =
        matrix_of(DType::float32, 2100, 3, [&](auto i, auto f) { return rows(i, f) * unit; });
    EXPECT_EQ(fit(scaled, method, on_device()).labels, want.labels);
  }
}

TEST_P(KMeansContract, LabelsAndObjectiveBelongToTheCentersHoweverTheFitEnds) {
  const Matrix rows = Sample{Kind::offset, DType::float64, 500, 5, 6}.rows();
  for (const KMeans& method : {KMeans{.n_init = 3}, KMeans{.max_iter = 1}, KMeans{.tol = 0.5},
                               KMeans{.n_init = 1, .max_seconds = 1e-9}}) {
    const Result result = fit(rows, method, on_device({.distances = true}));
    const Prediction again = predict(result.model, rows, 1, {.device = "reference"});
    EXPECT_EQ(again.labels, result.labels);
    EXPECT_EQ(again.distances, result.distances);
    double objective = 0;
    for (std::int64_t row = 0; row < 500; ++row) {
      for (std::int64_t f = 0; f < 5; ++f) {
        objective += std::pow(rows(row, f) - result.centers(result.labels[row], f), 2);
      }
    }
    EXPECT_NEAR(result.objective, objective, 1e-12 * objective);
    EXPECT_NEAR(std::reduce(result.within.begin(), result.within.end()), objective,
                1e-12 * objective);
  }
}

TEST_P(KMeansContract, HistoryHoldsTheObjectiveAfterEachIteration) {
  const Sample sample{Kind::blobs, DType::float32, 400, 3, 8};
  const Matrix rows = sample.rows();
  const Doubles weights = sample.weights();
  const Settings settings = on_device({.weights = weights});
  const Matrix starts =
      matrix_of(DType::float32, 8, 3, [&](auto c, auto f) { return rows(c % 6, f); });
  for (const Metric metric : {Metric::sqeuclidean, Metric::cosine}) {
    const Result whole = fit_from(rows, starts, settings, {.metric = metric, .tol = 0});
    ASSERT_TRUE(whole.converged);
    ASSERT_EQ(std::ssize(whole.history), whole.iterations + 1);
    for (const HistoryEntry& entry : whole.history) {
      const Result part = fit_from(rows, starts, settings,
                                   {.metric = metric, .max_iter = entry.iteration, .tol = 0});
      EXPECT_NEAR(entry.objective, part.objective, 1e-12 * part.objective) << entry.iteration;
    }
  }
}

TEST_P(KMeansContract, RestartsAreTheSameInAnyBatchAndTheBestWins) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 300, 2, 9}.rows();
  Doubles objectives;
  for (const std::int64_t n_init : {1, 2, 4, 8}) {
    objectives.push_back(fit(rows, KMeans{.k = 12, .n_init = n_init}, on_device()).objective);
  }
  EXPECT_TRUE(std::ranges::is_sorted(objectives, std::greater{}));
  EXPECT_LT(objectives.back(), objectives.front());
}

TEST_P(KMeansContract, AnInterruptedFitKeepsItsBestSoFar) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 1000, 4, 10}.rows();
  for (const std::string_view stage : {"seeding", "k-means"}) {
    std::atomic<bool> interrupt = false;
    Settings settings = on_device();
    settings.compute.interrupt = &interrupt;
    settings.compute.on_progress = [&](const Progress& progress) {
      if (progress.stage == stage) interrupt = true;
    };
    const Result result = fit(rows, KMeans{.k = 40, .n_init = 1, .tol = 0}, settings);
    EXPECT_TRUE(result.interrupted);
    EXPECT_FALSE(result.converged);
    EXPECT_LE(result.iterations, 2);
    EXPECT_EQ(predict(result.model, rows).labels, result.labels);
  }
}

COVEY_ON_EVERY_DEVICE(KMeansContract);

}  // namespace
}  // namespace covey::testing
