#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "host/methods/medoids/medoid_set.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::vector<KMedoids> every_method{{},
                                         {.variant = PamVariant::classic},
                                         {.algorithm = MedoidAlgorithm::clara, .n_samples = 2},
                                         {.algorithm = MedoidAlgorithm::park_jun}};

KMedoids with_k(KMedoids method, std::int64_t k) {
  method.k = k;
  method.n_init = 1;
  return method;
}

Matrix euclidean_matrix(const Matrix& points) {
  const Rows rows = rows_of(points);
  return matrix_of(DType::float64, rows.n, rows.n, [&](std::int64_t i, std::int64_t j) {
    return std::sqrt(squared_distance(RowOf{rows, i}, RowOf{rows, j}, rows.d));
  });
}

double total_of(const Matrix& costs, const Sizes& medoids, const Doubles& weights = {}) {
  double total = 0;
  for (std::int64_t i = 0; i < costs.rows(); ++i) {
    double least = HUGE_VAL;
    for (const std::int64_t medoid : medoids) least = std::min(least, costs(i, medoid));
    total += (weights.empty() ? 1 : weights[i]) * least;
  }
  return total;
}

/// The least total after `row` takes any medoid's place.
double after_best_swap(const Matrix& costs, const Sizes& medoids, std::int64_t row,
                       const Doubles& weights = {}) {
  double least = HUGE_VAL;
  for (std::size_t slot = 0; slot < medoids.size(); ++slot) {
    Sizes swapped = medoids;
    swapped[slot] = row;
    least = std::min(least, total_of(costs, swapped, weights));
  }
  return least;
}

class Medoids : public OnBackend {
 protected:
  static bool is_emulated() { return GetParam() == "cuda"; }
};

TEST_P(Medoids, EveryGainIsTheRecomputedFall) {
  const Sample sample{Kind::blobs, DType::float64, 45, 7, 1};
  const Matrix rows = sample.rows();
  const Doubles weights = sample.weights();
  const Matrix costs = euclidean_matrix(rows);
  const PreparedRows data{rows, weights, {}, Metric::euclidean, Threads{}};
  Engine engine{make_backend(GetParam()), data, {}};
  const RowList members{engine, weighted_rows(engine)};
  for (const std::int64_t k : {1, 4}) {
    MedoidSet set{engine, members, k};
    // Swaps at random, so that the two nearest medoids are those that were kept up to date.
    for (std::int32_t turn = 0; turn < 3 * k; ++turn) {
      set.place(static_cast<std::int32_t>(turn % k),
                members[seeded_below(k, turn, members.size())]);
    }
    const double before = total_of(costs, set.medoids(), weights);
    EXPECT_NEAR(set.total(), before, 1e-12 * before);
    for (const Offer& offer : set.price_block(MedoidSet::Move::swap, 0)) {
      const double fall = before - after_best_swap(costs, set.medoids(), offer.row, weights);
      EXPECT_NEAR(static_cast<double>(offer.gain) * set.unit(), std::max(fall, 0.0),
                  1e-12 * before);
    }
  }
}

TEST_P(Medoids, PamEndsWhereNoSwapHelpsEvenOnAnAsymmetricMatrix) {
  const std::int64_t n = is_emulated() ? 40 : 270;
  const Matrix costs = matrix_of(DType::float32, n, n, [&](std::int64_t i, std::int64_t j) {
    return i == j ? 0 : 1 + seeded_below(5, i * n + j, 1000);
  });
  for (const PamVariant variant : {PamVariant::faster, PamVariant::classic}) {
    const KMedoids method{.k = 3, .metric = Metric::precomputed, .variant = variant, .n_init = 1};
    const Result result = fit(costs, method, on_device());
    EXPECT_TRUE(result.converged);
    EXPECT_EQ(result.objective, total_of(costs, result.model.medoids));
    EXPECT_EQ(predict(result.model, costs, 1, on_device().compute).labels, result.labels);
    for (std::int64_t row = 0; row < n; ++row) {
      ASSERT_GE(after_best_swap(costs, result.model.medoids, row), result.objective) << row;
    }
  }
}

TEST_P(Medoids, BuildAddsTheRowOfLargestGain) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, is_emulated() ? 40 : 300, 2, 2}.rows();
  const Matrix costs = euclidean_matrix(rows);
  Sizes want;
  while (want.size() < 5) {
    want.push_back(0);
    Doubles totals;
    for (; want.back() < rows.rows(); ++want.back()) totals.push_back(total_of(costs, want));
    want.back() = std::ranges::min_element(totals) - totals.begin();
  }
  std::ranges::sort(want);
  const KMedoids method{.k = 5, .init = MedoidSeeding::build, .max_iter = 0};
  EXPECT_EQ(fit(rows, method, on_device()).model.medoids, want);
}

TEST_P(Medoids, EveryMetricGivesTheReferencesFitAndPredictsItsLabels) {
  constexpr std::array metrics{Metric::euclidean, Metric::sqeuclidean, Metric::manhattan,
                               Metric::cosine,    Metric::correlation, Metric::hamming};
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const Sample sample{metrics[i] == Metric::hamming ? Kind::lattice : Kind::blobs,
                        i % 2 == 0 ? DType::float32 : DType::float64, is_emulated() ? 50 : 600, 9,
                        i};
    const Matrix rows = sample.rows();
    const Doubles weights = i % 3 == 0 ? sample.weights() : Doubles{};
    KMedoids method = with_k(every_method[i % every_method.size()], 4);
    method.metric = metrics[i];
    const Settings settings{.seed = i, .weights = weights, .distances = true};
    const Result result = fit(rows, method, on_device(settings));
    Settings plainly = settings;
    plainly.compute = {.device = GetParam() == "reference" ? "cpu" : "reference", .threads = 1};
    const Result want = fit(rows, method, plainly);
    expect_same_fit(result, want);
    EXPECT_EQ(result.model.medoids, want.model.medoids);
    EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
    for (std::int64_t c = 0; c < 4; ++c)
      EXPECT_EQ(result.centers(c, 8), rows(want.model.medoids[c], 8));
  }
}

TEST_P(Medoids, TheirMatrixAndAnyScaleGiveTheSameMedoidsAsThePoints) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, is_emulated() ? 33 : 130, 6, 3}.rows();
  for (const KMedoids& each : every_method) {
    KMedoids method = with_k(each, 3);
    const Sizes want = fit(rows, method, on_device()).model.medoids;
    for (const double scale : {0x1p-40, 0x1p40}) {
      const Matrix scaled = matrix_of(DType::float64, rows.rows(), rows.cols(),
                                      [&](auto i, auto f) { return scale * rows(i, f); });
      EXPECT_EQ(fit(scaled, method, on_device()).model.medoids, want);
    }
    method.metric = Metric::precomputed;
    EXPECT_EQ(fit(euclidean_matrix(rows), method, on_device()).model.medoids, want);
  }
}

TEST_P(Medoids, ARowOfNoWeightIsLabelledButNeverAMedoid) {
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 1000});
  const Doubles weights{1, 1, 1, 1, 1, 1, 0};
  for (const KMedoids& method : every_method) {
    for (std::uint64_t seed = 0; seed < (is_emulated() ? 2 : 100); ++seed) {
      const Result result =
          fit(rows, with_k(method, 2), on_device({.seed = seed, .weights = weights}));
      ASSERT_THAT(result.model.medoids, ElementsAre(1, 4));
      ASSERT_EQ(result.labels[6], 1);
      ASSERT_EQ(result.objective, 4);
    }
  }
  // A row that weighs nothing would be the best medoid here.
  const Doubles hollow{1, 0, 1};
  EXPECT_NE(fit(column({0, 1, 2}), KMedoids{.k = 1, .metric = Metric::sqeuclidean},
                on_device({.weights = hollow}))
                .model.medoids[0],
            1);
}

TEST_P(Medoids, WeightsCountAsRepeatsAndAnOutlierBlursNothing) {
  const Doubles weights{1, 1, 5, 1, 1, 1, 1};
  const Result result = fit(column({0, 1, 2, 10, 11, 12, 1e30}),
                            KMedoids{.k = 3, .init = MedoidSeeding::forgy, .n_init = 1},
                            on_device({.weights = weights}));
  EXPECT_THAT(result.model.medoids, ElementsAre(2, 4, 6));
  EXPECT_EQ(result.objective, 5);
}

TEST_P(Medoids, TooFewDistinctRowsCostNothingAndAreReported) {
  for (const KMedoids& method : every_method) {
    const Result result = fit(column({0, 0, 0, 5, 5, 5}), with_k(method, 3), on_device());
    EXPECT_EQ(result.objective, 0);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("only 2 distinct rows")));
  }
}

TEST_P(Medoids, ClaraOnOneWholeSampleIsPam) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 60, 3, 4}.rows();
  const KMedoids clara{
      .algorithm = MedoidAlgorithm::clara, .k = 6, .n_init = 1, .n_samples = 1, .sample_size = 60};
  EXPECT_EQ(fit(rows, clara, on_device()).model.medoids,
            fit(rows, with_k({}, 6), on_device()).model.medoids);
}

TEST_P(Medoids, SamplesAreJudgedOnAllRows) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 150, 2, 5}.rows();
  const Matrix costs = euclidean_matrix(rows);
  KMedoids clara = with_k({MedoidAlgorithm::clara}, 3);
  clara.sample_size = 12;
  const Result sampled = fit(rows, clara, on_device());
  EXPECT_NEAR(sampled.history.back().objective, total_of(costs, sampled.model.medoids), 1e-9);
  EXPECT_TRUE(std::ranges::is_sorted(sampled.history, std::greater{}, &HistoryEntry::objective));

  const Result trained =
      fit(costs, with_k({.metric = Metric::precomputed}, 3), on_device({.train_rows = 20}));
  EXPECT_EQ(trained.train_rows, 20);
  EXPECT_NEAR(trained.objective, total_of(costs, trained.model.medoids), 1e-9);
  EXPECT_LT(trained.history.back().objective, trained.objective / 3);
}

TEST_P(Medoids, ParkJunNeverRisesAndPamGoesOnFromItsRows) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 80, 2, 6}.rows();
  const Result first =
      fit(rows, with_k({MedoidAlgorithm::park_jun}, 5), on_device({.scale = Scale::standard}));
  EXPECT_GT(first.iterations, 1);
  EXPECT_TRUE(std::ranges::is_sorted(first.history, std::greater{}, &HistoryEntry::objective));
  const Result second =
      fit(rows, KMedoids{.k = 5, .centers = first.centers}, on_device({.scale = Scale::standard}));
  EXPECT_DOUBLE_EQ(second.history.front().objective, first.objective);
  EXPECT_LE(second.objective, first.objective);
}

TEST_P(Medoids, AStoppedFitStillLabelsEveryRow) {
  const Matrix rows = Sample{Kind::blobs, DType::float64, 50, 2, 7}.rows();
  const std::atomic<bool> stop = true;
  Settings settings = on_device();
  settings.compute.interrupt = &stop;
  for (const KMedoids& method : every_method) {
    const Result result = fit(rows, with_k(method, 3), settings);
    EXPECT_TRUE(result.interrupted);
    EXPECT_FALSE(result.converged);
    EXPECT_NEAR(result.objective, total_of(euclidean_matrix(rows), result.model.medoids), 1e-9);
  }
}

TEST_P(Medoids, BadInputNamesItsCause) {
  const auto refusal = [&](const Doubles& values, std::int64_t cols) {
    const MatrixView matrix{values.data(), 2, cols};
    return error_of<DataError>(
        [&] { fit(matrix, KMedoids{.k = 1, .metric = Metric::precomputed}, on_device()); });
  };
  EXPECT_THAT(refusal({0, 1, 2, 1, 0, 3}, 3), HasSubstr("2 rows and 3 columns"));
  EXPECT_THAT(refusal({0, 1, -1, 0}, 2),
              AllOf(HasSubstr("row 1, column 0"), HasSubstr("negative")));
  EXPECT_THAT(refusal({0, 1, 1, 1}, 2),
              AllOf(HasSubstr("row 1, column 1"), HasSubstr("must be 0")));
  const Matrix start = column({1, 10.5});
  EXPECT_THAT(error_of<DataError>([&] {
                fit(column(two_groups()), KMedoids{.k = 2, .centers = start}, on_device());
              }),
              AllOf(HasSubstr("row 1"), HasSubstr("not a row of the data")));
}

COVEY_ON_EVERY_DEVICE(Medoids);

TEST(MedoidMemory, NoMatrixOfAllPairsIsMade) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 200'000, 2, 8}.rows();
  const auto limited = [](std::int64_t bytes) {
    return Settings{.compute = {.device = "cpu", .memory_limit = bytes}};
  };
  const KMedoids clara{MedoidAlgorithm::clara, 5};
  expect_same_fit(fit(rows, clara, limited(256 << 20)), fit(rows, clara, limited(0)));
  EXPECT_EQ(fit(rows, KMedoids{.k = 5, .max_seconds = 0.2}, limited(256 << 20)).labels.size(),
            200'000);
  EXPECT_THAT(error_of<ResourceError>([&] { fit(rows, KMedoids{.k = 5}, limited(4 << 20)); }),
              AllOf(HasSubstr("needs at least"), HasSubstr("--memory-limit")));

  MatrixView fewer = rows;
  fewer.rows = 6000;  // 288 MB of pairs
  expect_same_fit(fit(fewer, KMedoids{.k = 5}, limited(8 << 20)),
                  fit(fewer, KMedoids{.k = 5}, limited(0)));
}

}  // namespace
}  // namespace covey::testing
