#include <algorithm>
#include <cmath>

#include "host/methods/runners_up.hpp"
#include "kernels/steps/distance.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The most that moving one row would take off the objective, as a share of what the row costs.
double best_single_move(const Matrix& rows, const Doubles& weights, const Result& result) {
  const auto weight = [&](std::int64_t row) { return weights.empty() ? 1 : weights[row]; };
  const Doubles x = values_of(rows);
  const Doubles centers = values_of(result.centers);
  const std::int64_t d = rows.cols();
  Doubles totals(result.sizes.size());
  for (std::int64_t row = 0; row < rows.rows(); ++row) totals[result.labels[row]] += weight(row);
  double best = 0;
  for (std::int64_t row = 0; row < rows.rows(); ++row) {
    const auto cost = [&](std::int64_t c, double change) {
      return squared_distance(&x[row * d], &centers[c * d], d) * totals[c] / (totals[c] + change);
    };
    const std::int64_t own = result.labels[row];
    if (weight(row) == 0 || totals[own] < 1.000001 * weight(row)) continue;
    for (std::int64_t c = 0; c < std::ssize(totals); ++c) {
      if (c != own) best = std::max(best, 1 - cost(c, weight(row)) / cost(own, -weight(row)));
    }
  }
  return best;
}

class OnlinePhase : public OnBackend {};

TEST_P(OnlinePhase, MovesARowThatLloydLeaves) {
  const Matrix rows = column({0, 2, 3.5});
  const Matrix start = column({1, 3.5});
  EXPECT_EQ(fit_from(rows, start, on_device()).objective, 2);
  const Result result = fit_from(rows, start, on_device(), {.online_phase = true});
  EXPECT_THAT(values_of(result.centers), ElementsAre(0, 2.75));
  EXPECT_EQ(result.objective, 1.125);
  EXPECT_EQ(result.history.front().objective, 2);
  EXPECT_TRUE(result.converged);
}

TEST_P(OnlinePhase, LeavesNoGainfulMoveAndIsTheSameEverywhere) {
  for (std::uint64_t i = 0; i < 4; ++i) {
    SCOPED_TRACE(i);
    const Sample sample{i < 2 ? Kind::blobs : Kind::lattice, DType::float64, 90, i < 2 ? 3 : 9, i};
    const Matrix rows = sample.rows();
    const Doubles weights = i % 2 == 1 ? sample.weights() : Doubles{};
    KMeans method{.k = 19, .n_init = 2, .tol = 0};
    const Settings settings = on_device({.seed = i, .weights = weights});
    const Result lloyd = fit(rows, method, settings);
    method.online_phase = true;
    const Result result = fit(rows, method, settings);
    EXPECT_LE(result.objective, lloyd.objective);
    if (weights.empty()) {
      EXPECT_GT(best_single_move(rows, weights, lloyd), 1e-3);
    }
    EXPECT_LT(best_single_move(rows, weights, result), 1e-8);
    EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater{}, &HistoryEntry::objective));
    EXPECT_EQ(predict(result.model, rows).labels, result.labels);
    expect_same_fit(result,
                    fit(rows, method, {.seed = i, .weights = weights, .compute = {"reference"}}));
  }
}

TEST_P(OnlinePhase, IgnoresTheOrderOfRowsAndEndsOnCoarseCentres) {
  for (const Kind kind : {Kind::lattice, Kind::offset}) {
    const Matrix rows = Sample{kind, DType::float32, 120, 4, 3}.rows();
    const Matrix reversed =
        matrix_of(rows.dtype(), 120, 4, [&](auto i, auto f) { return rows(119 - i, f); });
    const Matrix start = fit(rows, KMeans{.k = 12, .n_init = 1}).centers;
    const Result result = fit_from(rows, start, on_device(), {.online_phase = true});
    EXPECT_TRUE(result.converged);
    EXPECT_LE(result.objective, fit_from(rows, start, {}, {.tol = 0}).objective);
    EXPECT_EQ(predict(result.model, rows).labels, result.labels);
    EXPECT_EQ(values_of(fit_from(reversed, start, on_device(), {.online_phase = true}).centers),
              values_of(result.centers));
  }
}

TEST_P(OnlinePhase, ACentresUtilityIsWhatDroppingItWouldCost) {
  const Matrix rows = column({0, 1, 2, 10, 13});
  const Doubles weights{1, 0, 2, 1, 0.5};
  Bench bench{GetParam(), rows, weights};
  // The second set has twins.
  Doubles centers{1, 9, 13, 1, 11, 11};
  const auto labels = bench.engine.upload(Labels{0, 0, 0, 1, 2, 0, 0, 0, 1, 1});
  EXPECT_THAT(utilities_of(bench.engine, {centers.data(), {2, 3, 1}}, labels.data()),
              ElementsAre(80 + 2 * 48, 8, 0.5 * 16, 120 + 2 * 80, 0, 0));
}

COVEY_ON_EVERY_DEVICE(OnlinePhase);

TEST(OnlinePhaseOptions, ShareTheIterationsAndNeedSquaredDistances) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 300, 5, 1}.rows();
  const std::int64_t needed =
      fit(rows, KMeans{.k = 40, .n_init = 1, .online_phase = true}).iterations;
  for (std::int64_t max_iter = 0; max_iter < needed - 1; ++max_iter) {
    const Result cut =
        fit(rows, KMeans{.k = 40, .n_init = 1, .max_iter = max_iter, .online_phase = true});
    EXPECT_LE(cut.iterations, max_iter);
    EXPECT_FALSE(cut.converged);
    EXPECT_EQ(predict(cut.model, rows).labels, cut.labels);
  }
  EXPECT_THAT(error_of<ConfigError>(
                  [&] { fit(rows, KMeans{.metric = Metric::cosine, .online_phase = true}); }),
              HasSubstr("sqeuclidean"));
}

}  // namespace
}  // namespace covey::testing
