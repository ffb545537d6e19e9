#include <gmock/gmock.h>

#include <cmath>

#include "covey/constrained.hpp"
#include "covey/medoids.hpp"
#include "host/engine/sparse_rows.hpp"
#include "kernels/steps/random.hpp"
#include "tests/support/backends.hpp"

namespace covey::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The same rows in both forms.
template <class T>
struct Twin {
  std::int64_t d = 0;
  std::vector<T> cells;
  std::vector<T> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};

  void add(const std::vector<T>& row) {
    d = std::ssize(row);
    cells.insert(cells.end(), row.begin(), row.end());
    for (std::int32_t f = 0; f < d; ++f) {
      if (row[f] == 0) continue;
      values.push_back(row[f]);
      columns.push_back(f);
    }
    starts.push_back(std::ssize(values));
  }

  std::int64_t n() const { return std::ssize(starts) - 1; }
  MatrixView dense() const { return {cells.data(), n(), d}; }
  MatrixView sparse() const {
    return MatrixView::csr(values.data(), columns.data(), starts.data(), n(), d);
  }
};

/// Rows on five overlapping topics. Row 7 is empty.
template <class T = double>
Twin<T> topics(std::int64_t n = 150, std::int64_t d = 43) {
  const Random random{5, Purpose::sample};
  Twin<T> twin;
  for (std::int64_t row = 0; row < n; ++row) {
    std::vector<T> cells(d);
    for (std::int64_t f = 0; f < d && row != 7; ++f) {
      if (random.uniform(row, 0, f) > (f % 5 == row % 5 ? 0.7 : 0.1)) continue;
      cells[f] = static_cast<T>(3 * random.uniform(row, 1, f) - 0.5);
    }
    twin.add(cells);
  }
  return twin;
}

std::vector<double> some_weights(std::int64_t n) {
  std::vector<double> weights(n);
  for (std::int64_t row = 0; row < n; ++row) weights[row] = 0.3 * static_cast<double>(row % 4);
  return weights;
}

std::vector<double> cells_of(const MatrixView& matrix) {
  std::vector<double> cells;
  cells.reserve(matrix.rows * matrix.cols);
  for (std::int64_t i = 0; i < matrix.rows * matrix.cols; ++i) {
    cells.push_back(matrix(i / matrix.cols, i % matrix.cols));
  }
  return cells;
}

void expect_like(const Result& sparse, const Result& dense, double tolerance) {
  EXPECT_EQ(sparse.labels, dense.labels);
  EXPECT_NEAR(sparse.objective, dense.objective, tolerance * dense.objective);
  EXPECT_THAT(cells_of(sparse.centers),
              ::testing::Pointwise(::testing::DoubleNear(tolerance), cells_of(dense.centers)));
}

class SparseRows : public OnBackend {};
COVEY_ON_EVERY_DEVICE(SparseRows);

const Settings plainly{.compute = {.device = "reference"}};

TEST_P(SparseRows, KMeansFindsTheCentresOfTheDenseRows) {
  const Twin<double> rows = topics();
  const std::vector<double> weights = some_weights(rows.n());
  for (const Seeding init : {Seeding::kmeans_plus_plus, Seeding::kmeans_parallel, Seeding::forgy}) {
    const KMeans method{.k = 11, .init = init, .n_init = 2, .n_trials = 9, .tol = 0};
    Settings settings = plainly;
    settings.weights = weights;
    const Result sparse = fit(rows.sparse(), method, on_device(settings));
    const Result dense = fit(rows.dense(), method, settings);
    expect_like(sparse, dense, 1e-13);
    EXPECT_EQ(cells_of(sparse.centers), cells_of(dense.centers));
    EXPECT_NEAR(sparse.history[0].objective, dense.history[0].objective, 1e-9);
  }
}

TEST_P(SparseRows, GiveTheSameBitsOnEveryDevice) {
  const Twin<float> rows = topics<float>(400);
  const KMeans method{.k = 9, .metric = Metric::cosine, .n_init = 2};
  Settings settings = plainly;
  settings.distances = true;
  const Result want = fit(rows.sparse(), method, settings);
  const Result got = fit(rows.sparse(), method, on_device(settings));
  EXPECT_EQ(got.labels, want.labels);
  EXPECT_EQ(got.distances, want.distances);
  EXPECT_EQ(got.objective, want.objective);
  EXPECT_EQ(cells_of(got.centers), cells_of(want.centers));
  EXPECT_EQ(got.distances[7], 1);

  const Prediction again = predict(got.model, rows.sparse(), 2, on_device().compute);
  for (std::int64_t row = 0; row < rows.n(); ++row) {
    ASSERT_EQ(again.labels[2 * row], got.labels[row]);
    ASSERT_EQ(again.distances[2 * row], got.distances[row]);
  }
}

TEST_P(SparseRows, AnOffsetCostsNoDigits) {
  Twin<double> rows;
  for (const double x : {0.0, 1.0, 2.0, 10.0, 11.0, 12.0}) rows.add({0, 1.7e12 + 0.1, x, 0});
  const Result result = fit(rows.sparse(), KMeans{.k = 2}, on_device());
  EXPECT_NEAR(result.objective, 4, 1e-6);
  EXPECT_EQ(fit(rows.sparse(), KMeans{.k = 6}, on_device()).objective, 0);
}

TEST_P(SparseRows, AnEmptyClusterIsRefilled) {
  const Twin<double> rows = topics(40);
  const std::vector<double> same(3 * rows.d, 0.25);
  const KMeans method{.k = 3, .centers = MatrixView{same.data(), 3, rows.d}, .tol = 0};
  expect_like(fit(rows.sparse(), method, on_device()), fit(rows.dense(), method, plainly), 1e-13);
}

TEST_P(SparseRows, SoftMethodsAgreeWithDenseRows) {
  const Twin<double> rows = topics(70);
  const std::vector<double> weights = some_weights(rows.n());
  Settings settings = plainly;
  settings.weights = weights;
  const auto compare = [&](const auto& method) {
    expect_like(fit(rows.sparse(), method, on_device(settings)),
                fit(rows.dense(), method, settings), 1e-9);
  };
  for (const FuzzyAlgorithm algorithm : {FuzzyAlgorithm::fcm, FuzzyAlgorithm::efcm}) {
    FuzzyCMeans fuzzy{.algorithm = algorithm, .k = 5, .n_init = 2};
    fuzzy.max_iter = 4;
    fuzzy.fuzziness = 1.2;
    compare(fuzzy);
  }
  for (const Fitness fitness : {Fitness::sse, Fitness::sum_of_distances}) {
    PopulationSearch swarm{.algorithm = Search::pso, .k = 3};
    swarm.fitness = fitness;
    swarm.population = 4;
    swarm.max_iter = 3;
    swarm.local_steps = 1;
    swarm.polish = false;
    compare(swarm);
  }
}

TEST_P(SparseRows, SamplesStaySparse) {
  const Twin<double> rows = topics();
  const MiniBatchKMeans batches{.k = 5, .n_init = 1, .batch_size = 30, .max_iter = 1};
  expect_like(fit(rows.sparse(), batches, on_device()), fit(rows.dense(), batches, plainly), 1e-12);
  Settings settings = plainly;
  settings.train_rows = 60;
  const KMeans method{.k = 5, .n_init = 1, .tol = 0};
  expect_like(fit(rows.sparse(), method, on_device(settings)), fit(rows.dense(), method, settings),
              1e-12);
}

TEST(SparseFits, WideSetsAreTakenAGroupAtATime) {
  Twin<double> rows = topics(60);
  const KMeans method{.k = 3, .n_init = 3, .tol = 0};
  const Result narrow = fit(rows.sparse(), method);
  const std::vector<double> sets = cells_of(narrow.centers);
  const std::vector<double> want = fitness(rows.dense(), narrow.centers, 1);
  const std::int64_t d = std::exchange(rows.d, 20'000);
  const Settings small{.compute = {.device = "cpu", .memory_limit = 20 << 20}};
  const Result wide = fit(rows.sparse(), method, small);
  EXPECT_EQ(wide.labels, narrow.labels);
  EXPECT_EQ(wide.objective, narrow.objective);
  EXPECT_EQ(wide.centers(2, d - 1), sets.back());
  EXPECT_THAT(fitness(rows.sparse(), wide.centers, 1),
              ::testing::Pointwise(::testing::DoubleNear(1e-9), want));
}

TEST(SparseFits, WhatNeedsDenseRowsSaysSo) {
  const Twin<double> rows = topics(20);
  const MatrixView view = rows.sparse();
  EXPECT_THROW(fit(view, KMedoids{}), NeedsDenseRows);
  EXPECT_THROW(fit(view, BalancedKMeans{}), NeedsDenseRows);
  EXPECT_THROW(fit(view, KMeans{.metric = Metric::correlation}), NeedsDenseRows);
  EXPECT_THROW(fit(view, KMeans{.init = Seeding::density}), NeedsDenseRows);
  EXPECT_THROW(fit(view, KMeans{.online_phase = true}), NeedsDenseRows);
  EXPECT_THAT([&] { fit(view, KMeans{}, {.scale = Scale::standard}); },
              ThrowsMessage<ConfigError>(HasSubstr("--scale unit")));
  const Model scaled = fit(rows.dense(), KMeans{}, {.scale = Scale::minmax}).model;
  EXPECT_THROW(predict(scaled, view), NeedsDenseRows);
}

TEST(SparseFits, BadRowsAreNamed) {
  const auto refusal = [](const Twin<double>& rows, const char* text) {
    EXPECT_THAT([&] { fit(rows.sparse(), KMeans{}); }, ThrowsMessage<DataError>(HasSubstr(text)));
  };
  Twin<double> rows = topics(20);
  rows.values[rows.starts[3]] = std::nan("");
  refusal(rows, "row 3, column");
  std::swap(rows.columns[rows.starts[4]], rows.columns[rows.starts[4] + 1]);
  refusal(rows, "sparse row 4: column");
  rows.columns[rows.starts[3] - 1] = 43;
  refusal(rows, "sparse row 2: column 43");
  rows.starts[9] = 0;
  refusal(rows, "sparse row 8: it ends before");
}

}  // namespace
}  // namespace covey::testing
