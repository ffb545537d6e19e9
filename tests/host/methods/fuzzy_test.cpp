#include <cmath>
#include <numeric>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

class Fuzzy : public OnBackend {
 protected:
  static Result from(const MatrixView& rows, const MatrixView& starts, FuzzyCMeans method,
                     const Settings& settings = {}) {
    method.k = starts.rows;
    method.centers = starts;
    return fit(rows, method, on_device(settings));
  }

  static Doubles memberships_of(const Model& model, const MatrixView& rows) {
    Doubles all;
    const auto keep = [&](std::int64_t, const MatrixView& block) {
      std::ranges::copy(values_of(block), std::back_inserter(all));
    };
    memberships(model, rows, keep, on_device().compute);
    return all;
  }
};

TEST_P(Fuzzy, TakesTheStepOfAWorkedExample) {
  // The memberships of centre 0 are 1, 9/10 and 0.
  const Matrix rows = column({0, 1, 4});
  const Result scored = from(rows, column({0, 4}), {.fuzziness = 2, .max_iter = 0});
  EXPECT_NEAR(scored.objective, 0.81 * 1 + 0.01 * 9, 1e-14);
  EXPECT_NEAR(*scored.partition_coefficient, (1 + 0.82 + 1) / 3, 1e-14);
  EXPECT_THAT(memberships_of(scored.model, rows),
              Pointwise(DoubleNear(1e-9), Doubles{1, 0, 0.9, 0.1, 0, 1}));
  const Result moved = from(rows, column({0, 4}), {.fuzziness = 2, .max_iter = 1});
  EXPECT_THAT(values_of(moved.centers), Pointwise(DoubleNear(1e-14), {0.81 / 1.81, 4.01 / 1.01}));
  EXPECT_EQ(moved.iterations, 1);
}

TEST_P(Fuzzy, EfcmLearnsPriorsFromSharesOrFromCosts) {
  FuzzyCMeans method{.algorithm = FuzzyAlgorithm::efcm, .fuzziness = 2, .max_iter = 1};
  const Matrix rows = column({0, 1, 4});
  EXPECT_THAT(from(rows, column({0, 4}), method).model.priors,
              Pointwise(DoubleNear(1e-14), {1.9 / 3, 1.1 / 3}));
  method.prior_update = PriorUpdate::exact;
  EXPECT_THAT(from(rows, column({0, 4}), method).model.priors,
              Pointwise(DoubleNear(1e-14), {0.9 / 1.2, 0.3 / 1.2}));
}

TEST_P(Fuzzy, PriorsWeightMembershipsAndLabels) {
  const Model model{.centers = column({0, 3}), .fuzziness = 2, .priors = {0.1, 0.9}};
  const Matrix row = column({1});
  EXPECT_THAT(memberships_of(model, row), Pointwise(DoubleNear(1e-9), {4.0 / 13, 9.0 / 13}));
  EXPECT_THAT(predict(model, row, 1, on_device().compute).labels, ElementsAre(1));
  const Prediction both = predict(model, row, 2, on_device().compute);
  EXPECT_THAT(both.labels, ElementsAre(1, 0));
  EXPECT_THAT(both.distances, ElementsAre(2, 1));
}

TEST_P(Fuzzy, GfcmSetsItsExponentsApart) {
  const Matrix rows = column({0, 1, 4});
  FuzzyCMeans method{.algorithm = FuzzyAlgorithm::gfcm, .fuzziness = 2, .max_iter = 3, .tol = 0};
  const Result plain = from(rows, column({0, 4}), {.fuzziness = 2, .max_iter = 3, .tol = 0});
  expect_same_fit(from(rows, column({0, 4}), method), plain);
  method.m_objective = 1;
  const Result other_objective = from(rows, column({0, 4}), method);
  EXPECT_THAT(values_of(other_objective.centers),
              Pointwise(DoubleNear(1e-12), values_of(plain.centers)));
  EXPECT_GT(other_objective.objective, plain.objective);
  method.m_center = 1;
  method.max_iter = 1;
  EXPECT_THAT(values_of(from(rows, column({0, 4}), method).centers),
              Pointwise(DoubleNear(1e-12), {0.9 / 1.9, 4.1 / 1.1}));
}

TEST_P(Fuzzy, FuzzinessNearOneDoesNotOverflow) {
  for (const double scale : {0.01, 100.0}) {
    const Model model{.centers = column({scale, -1.01 * scale}), .fuzziness = 1.01};
    EXPECT_THAT(memberships_of(model, column({0})),
                Pointwise(DoubleNear(1e-5), {0.87975, 0.12025}));
  }
  EXPECT_THAT(
      error_of<ConfigError>([] { fit(column(two_groups()), FuzzyCMeans{.k = 2, .fuzziness = 1}); }),
      HasSubstr("above 1"));
}

TEST_P(Fuzzy, WarnsOfCollapseAndAvoidsItByDefault) {
  const Matrix rows = matrix_of(DType::float64, 100, 110,
                                [](auto i, auto f) { return f == i / 10 || f == 10 + i ? 1 : 0; });
  const Matrix means = matrix_of(DType::float64, 10, 110, [](auto c, auto f) {
    return f == c ? 1 : (f >= 10 && (f - 10) / 10 == c ? 0.1 : 0);
  });
  const Result collapsed = from(rows, means, {.fuzziness = 2, .max_iter = 20});
  EXPECT_NEAR(*collapsed.partition_coefficient, 0.1, 1e-3);
  EXPECT_THAT(collapsed.warnings, Contains(HasSubstr("has collapsed")));
  const Result crisp = from(rows, means, {.fuzziness = 1.2});
  EXPECT_NEAR(*crisp.partition_coefficient, 0.96314, 1e-5);
  EXPECT_THAT(crisp.warnings, Each(::testing::Not(HasSubstr("has collapsed"))));
  const Result automatic = from(rows, means, {});
  EXPECT_THAT(automatic.sizes, Each(10));
  EXPECT_THAT(automatic.warnings, IsEmpty());
}

TEST_P(Fuzzy, ReportsWhatIsTrue) {
  for (const auto algorithm : {FuzzyAlgorithm::fcm, FuzzyAlgorithm::efcm}) {
    for (const DType dtype : {DType::float32, DType::float64}) {
      const Sample sample{Kind::offset, dtype, 150, 3, 4};
      const Matrix rows = sample.rows();
      const Doubles weights = sample.weights();
      const FuzzyCMeans method{.algorithm = algorithm, .k = 4, .n_init = 2, .max_iter = 6};
      const Result result = fit(rows, method, on_device({.weights = weights}));
      const Model& model = result.model;
      EXPECT_EQ(predict(model, rows, 1, on_device().compute).labels, result.labels);
      const Doubles shares = memberships_of(model, rows);
      double objective = 0;
      for (std::int64_t i = 0; i < rows.rows(); ++i) {
        const auto row = std::span{shares}.subspan(i * 4, 4);
        EXPECT_EQ(std::ranges::max_element(row) - row.begin(), result.labels[i]);
        for (std::int64_t c = 0; c < 4; ++c) {
          double squared = 0;
          for (int f = 0; f < 3; ++f) squared += std::pow(rows(i, f) - model.centers(c, f), 2);
          const double prior = model.priors.empty() ? 1 : model.priors[c];
          objective += weights[i] * std::pow(prior, 1 - model.fuzziness) *
                       std::pow(row[c], model.fuzziness) * squared;
        }
      }
      EXPECT_NEAR(result.objective, objective, 1e-9 * objective);
      EXPECT_DOUBLE_EQ(std::reduce(result.within.begin(), result.within.end()), result.objective);
    }
  }
}

TEST_P(Fuzzy, NeitherUnitsNorThreadsChangeAFit) {
  const Matrix rows =
      Sample{Kind::blobs, DType::float32, GetParam() == "cpu" ? 40'000 : 200, 5, 2}.rows();
  const FuzzyCMeans method{.k = 3, .n_init = 1, .max_iter = 5};
  const Result want = fit(rows, method, on_device({.compute = {.threads = 1}}));
  expect_same_fit(fit(rows, method, on_device({.compute = {.threads = 3}})), want);
  for (const double scale : {0x1p-40, 0x1p40}) {
    const Matrix scaled =
        matrix_of(rows.dtype(), rows.rows(), 5, [&](auto i, auto f) { return scale * rows(i, f); });
    EXPECT_EQ(fit(scaled, method, on_device()).labels, want.labels);
  }
}

TEST_P(Fuzzy, SurvivesDegenerateRows) {
  for (const auto algorithm : {FuzzyAlgorithm::fcm, FuzzyAlgorithm::efcm}) {
    const FuzzyCMeans method{.algorithm = algorithm, .k = 3, .n_init = 1};
    const Result few = fit(column({0, 0, 0, 5, 5, 5}), method, on_device());
    EXPECT_EQ(few.objective, 0);
    EXPECT_THAT(few.warnings, Contains(HasSubstr("only 2 distinct rows")));
  }
  const Doubles weights{1, 1, 1, 1, 1, 1, 0};
  const Result result = fit(column({0, 1, 2, 10, 11, 12, 1000}), FuzzyCMeans{.k = 2, .n_init = 1},
                            on_device({.weights = weights}));
  EXPECT_THAT(sorted_centers(result), Pointwise(DoubleNear(0.01), {1.0, 11.0}));
}

TEST_P(Fuzzy, TheLiteralVariantLowersTheSumOfVariancesAndWarns) {
  FuzzyCMeans method{
      .algorithm = FuzzyAlgorithm::efcm, .k = 2, .max_iter = 60, .variant = EfcmVariant::literal};
  const Result result = fit(column(two_groups()), method, on_device());
  EXPECT_NEAR(result.objective, 2 * (2.0 / 3), 1e-9);
  EXPECT_THAT(sorted_centers(result), Pointwise(DoubleNear(1e-9), {1.0, 11.0}));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("for study")));
  EXPECT_THAT(error_of<ConfigError>([&] { fit(column(Doubles(20'000)), method); }),
              HasSubstr("size-weighted"));
}

TEST_P(Fuzzy, AnOutlierIsNoCollapse) {
  const Result result = from(column({0, 1, 2, 10, 11, 12, 1e9}), column({0, 12, 1e9}), {});
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_P(Fuzzy, SettlesOnFloat32RowsFarFromTheOrigin) {
  const Matrix rows = matrix_of(DType::float32, 300, 2, [](auto i, auto f) {
    return 1e6 + static_cast<double>(i % 3 * 10 + seeded_below(f, i, 64) / 16.0);
  });
  const Result result = fit(rows, FuzzyCMeans{.k = 3, .n_init = 1, .max_iter = 10}, on_device());
  EXPECT_TRUE(result.converged);
}

TEST_P(Fuzzy, HistoryCountsRowsOfNoDirection) {
  const Doubles values{1, 0, 1, 0.1, 0, 1, 0.1, 1, 0, 0};
  const FuzzyCMeans method{.k = 2, .metric = Metric::cosine, .n_init = 1};
  const Result result = fit({values.data(), 5, 2}, method, on_device());
  ASSERT_GT(result.history.size(), 1);
  EXPECT_NEAR(result.history.front().objective, result.objective, 1e-3);
  EXPECT_GT(result.objective, 1);
}

COVEY_ON_EVERY_DEVICE(Fuzzy);

}  // namespace
}  // namespace covey::testing
