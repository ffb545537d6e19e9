#include <algorithm>
#include <cmath>
#include <map>

#include "host/methods/pareto.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using Metrics = OnBackend;

Doubles streamed(decltype(&transform) stream, const Model& model, const MatrixView& rows,
                 const Compute& compute) {
  Doubles all;
  stream(
      model, rows,
      [&](std::int64_t, const MatrixView& block) {
        std::ranges::copy(values_of(block), std::back_inserter(all));
      },
      compute);
  return all;
}

/// Of whole weights.
double centre_of(const std::map<double, double>& weights, Metric metric) {
  if (metric == Metric::hamming)
    return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
        ->first;
  Doubles repeated;
  for (const auto& [value, weight] : weights)
    repeated.insert(repeated.end(), static_cast<std::size_t>(weight), value);
  return (repeated[(repeated.size() - 1) / 2] + repeated[repeated.size() / 2]) / 2;
}

TEST_P(Metrics, AMedianIgnoresAnOutlierAndSplitsAnExactTie) {
  const KMeans method{.k = 1, .metric = Metric::manhattan};
  const Result odd = fit(column({0, 1, 100}), method, on_device());
  EXPECT_EQ(odd.centers(0, 0), 1);
  EXPECT_EQ(odd.objective, 100);
  EXPECT_EQ(odd.objective_name, "manhattan_distance");
  const Doubles tied{1, 0, 2, 3};
  EXPECT_EQ(fit(column({0, 3, 2, 10}), method, on_device({.weights = tied})).centers(0, 0), 6);
  // No float64 sum would see the lightest row.
  const Doubles nearly{1, 1e-30, 1, 2e-30};
  EXPECT_EQ(fit(column({0, 1, 5, 9}), method, on_device({.weights = nearly})).centers(0, 0), 5);
}

TEST_P(Metrics, CentersAreTheMediansOrModesOfTheirRows) {
  constexpr std::int64_t n = 700;
  // From a few common values to nearly all distinct, and some of each in one column.
  const Matrix rows = matrix_of(DType::float32, n, 4, [](std::int64_t row, std::int64_t f) {
    const std::int64_t levels = f == 3 ? (row % 8 == 0 ? 1 : 300) : 2 << (4 * f);
    return static_cast<double>(seeded_below(f, row, levels)) / (f == 1 ? 4 : 1);
  });
  Doubles weights(n);
  for (std::int64_t row = 0; row < n; ++row)
    weights[row] = static_cast<double>(seeded_below(9, row, 4));
  for (const Metric metric : {Metric::manhattan, Metric::hamming}) {
    for (const bool weighted : {false, true}) {
      const Settings settings{.weights = weighted ? std::span{weights} : std::span<double>{}};
      const KMeans method{.k = 3, .metric = metric, .n_init = 2, .tol = 0};
      const Result result = fit(rows, method, on_device(settings));
      ASSERT_TRUE(result.converged);
      for (std::int64_t i = 0; i < 12; ++i) {
        std::map<double, double> members;
        for (std::int64_t row = 0; row < n; ++row) {
          if (result.labels[row] == i / 4) members[rows(row, i % 4)] += weighted ? weights[row] : 1;
        }
        EXPECT_EQ(result.centers(i / 4, i % 4), centre_of(members, metric)) << i;
      }
      EXPECT_TRUE(std::ranges::is_sorted(result.history, std::greater{}, &HistoryEntry::objective));
      EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
      Settings plain = settings;
      plain.compute = {.device = "cpu", .threads = 1};
      expect_same_fit(result, fit(rows, method, plain));
    }
  }
}

TEST_P(Metrics, AModeCountsAllTheRowsOfALongRun) {
  Doubles values(1100, 0);
  std::fill_n(values.begin(), 551, 7);
  EXPECT_EQ(
      fit(column(values), KMeans{.k = 1, .metric = Metric::hamming}, on_device()).centers(0, 0), 7);
}

TEST_P(Metrics, CostsHaveTheBitsOfTheDefinition) {
  using Kind = Dissimilarity::Kind;
  const Matrix rows = Sample{.dtype = DType::float64, .n = 9, .d = 19, .seed = 1}.rows();
  const Matrix centers = Sample{.dtype = DType::float64, .n = 11, .d = 19, .seed = 2}.rows();
  std::vector<std::uint8_t> mask(19);
  mask[3] = mask[12] = 1;
  for (const auto& [metric, kind] : {std::pair{Metric::euclidean, Kind::euclidean},
                                     {Metric::manhattan, Kind::manhattan},
                                     {Metric::mixed, Kind::mixed}}) {
    const Model model{.metric = metric, .centers = centers, .categorical = mask, .gamma = 0.3};
    Doubles want;
    for (std::int64_t i = 0; i < 99; ++i) {
      want.push_back(Dissimilarity{kind, 0.3, mask.data()}(
          rows.data<double>() + i / 11 * 19, centers.data<double>() + i % 11 * 19, 19));
    }
    EXPECT_EQ(streamed(transform, model, rows, on_device().compute), want);
    const Prediction two = predict(model, rows, 2, on_device().compute);
    std::sort(want.begin(), want.begin() + 11);
    EXPECT_EQ(two.distances[1], want[1]);
  }
}

TEST_P(Metrics, EmptyClustersAreRefilledAndWeightlessRowsNeverLead) {
  const KMeans method{.metric = Metric::manhattan};
  const Doubles weights{1, 1, 1, 1, 1, 1, 0};
  const Matrix rows = column({0, 1, 2, 10, 11, 12, 1000});
  const Result result =
      fit_from(rows, column({1, 11, 100, 200}), on_device({.weights = weights}), method);
  EXPECT_EQ(result.objective, 2);
  EXPECT_LE(std::ranges::max(values_of(result.centers)), 12);
  EXPECT_THAT(error_of<DataError>([&] {
                fit_from(column(two_groups()), column({1, 11, 100}), on_device(),
                         {.metric = Metric::manhattan, .empty_action = EmptyAction::error});
              }),
              HasSubstr("have no rows"));
  const Result few =
      fit(column({0, 0, 0, 5, 5, 5}), KMeans{.k = 3, .metric = Metric::hamming}, on_device());
  EXPECT_EQ(few.objective, 0);
  EXPECT_THAT(few.warnings, ::testing::Contains(HasSubstr("only 2 distinct rows")));
}

TEST_P(Metrics, EverySeedingAndASampleFindTwoGroupsAtAnyScale) {
  for (const Seeding init : {Seeding::kmeans_plus_plus, Seeding::forgy, Seeding::maximin}) {
    for (const double unit : {0x1p-40, 0x1p40}) {
      const Matrix rows = matrix_of(DType::float64, 60, 1, [&](std::int64_t row, std::int64_t) {
        return two_groups()[row % 6] * unit;
      });
      const Result result =
          fit(rows, KMeans{.k = 2, .metric = Metric::manhattan, .init = init, .n_init = 3},
              on_device({.train_rows = 55}));
      EXPECT_EQ(result.objective, 40 * unit);
      EXPECT_EQ(result.sizes, (Sizes{30, 30}));
    }
  }
}

TEST_P(Metrics, CorrelationSeesShapesWhateverTheirOffset) {
  const Doubles rows{1, 2, 3, 110, 120, 130, 3, 2, 1, -5, -7, -9, 0.1, 0.1, 0.1};
  const Doubles starts{0, 1, 3, 9, 5, 4};
  const Result result = fit_from({rows.data(), 5, 3}, {starts.data(), 2, 3}, on_device(),
                                 {.metric = Metric::correlation});
  EXPECT_EQ(to_vector(result.labels), (Labels{0, 0, 1, 1, 0}));
  const double r = std::sqrt(0.5);
  EXPECT_THAT(values_of(result.centers), Pointwise(DoubleNear(1e-15), Doubles{-r, 0, r, r, 0, -r}));
  EXPECT_NEAR(result.objective, 1, 1e-15);
  EXPECT_THAT(result.warnings, ::testing::Contains(HasSubstr("1 of the rows have one value")));

  const Matrix blobs = Sample{.dtype = DType::float64, .n = 40, .d = 3, .seed = 3}.rows();
  const Result swarm =
      fit(blobs,
          PopulationSearch{.k = 2, .metric = Metric::correlation, .max_iter = 3, .polish = false},
          on_device());
  EXPECT_NEAR(swarm.centers(0, 0) + swarm.centers(0, 1) + swarm.centers(0, 2), 0, 1e-15);
}

TEST_P(Metrics, GivenDistancesAndRoughMemberships) {
  const Doubles matrix{0, 1, 4, 4, 3, 0};
  const Doubles row{7, 0, 2};
  Model given{
      .metric = Metric::precomputed,
      .centers = matrix_of(DType::float64, 2, 3, [&](auto c, auto f) { return matrix[3 * c + f]; }),
      .medoids = {0, 2}};
  EXPECT_EQ(streamed(transform, given, {row.data(), 1, 3}, on_device().compute), (Doubles{7, 2}));
  EXPECT_EQ(streamed(memberships, given, {row.data(), 1, 3}, on_device().compute), (Doubles{0, 1}));
  given.medoids[1] = 3;
  EXPECT_THAT(error_of<DataError>([&] { predict(given, {row.data(), 1, 3}); }),
              HasSubstr("medoids do not match"));

  const Model rough{.centers = column({0, 10, 30}), .rough_threshold = 1.5};
  EXPECT_EQ(streamed(memberships, rough, column({4, 3.9}), on_device().compute),
            (Doubles{0.5, 0.5, 0, 1, 0, 0}));
}

COVEY_ON_EVERY_DEVICE(Metrics);

TEST(MetricOptions, AMethodRefusesWhatItCannotDo) {
  const Matrix rows = column(two_groups());
  EXPECT_THAT(
      error_of<ConfigError>([&] { fit(rows, FuzzyCMeans{.k = 2, .metric = Metric::manhattan}); }),
      HasSubstr("does not take manhattan\n  to fix: use one of sqeuclidean, cosine, correlation"));
  EXPECT_THAT(error_of<ConfigError>([&] {
                fit(rows,
                    KMeans{.k = 2, .metric = Metric::hamming, .init = Seeding::kmeans_parallel});
              }),
              HasSubstr("use kmeans++, forgy, maximin"));
}

TEST(Pareto, RanksAreThoseOfPeelingAndCrowding) {
  const std::vector<Objectives> points{
      {4, 0}, {0, 8}, {1, 4}, {3, 2}, {1, 4}, {3, 4}, {HUGE_VAL, HUGE_VAL}, {3, 5}};
  const std::vector<ParetoRank> ranks = pareto_ranks(points);
  Sizes fronts;
  Doubles crowding;
  for (const ParetoRank& rank : ranks) {
    fronts.push_back(rank.front);
    crowding.push_back(rank.crowding);
  }
  EXPECT_EQ(fronts, (Sizes{0, 0, 0, 0, 0, 1, 3, 2}));
  EXPECT_EQ(crowding, (Doubles{HUGE_VAL, HUGE_VAL, 1.5, 1.25, 0, HUGE_VAL, HUGE_VAL, HUGE_VAL}));
  EXPECT_EQ(survivors(ranks, 6), (Sizes{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(pareto_front(points), (Sizes{1, 2, 3, 0}));
  Uniforms random{{}, 0, 0, 0};
  Sizes wins(points.size());
  for (int round = 0; round < 1000; ++round) ++wins[tournament(ranks, random)];
  EXPECT_GT(wins[0], 5 * wins[6]);
}

}  // namespace
}  // namespace covey::testing
