#include "covey/detect.hpp"

#include <algorithm>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using enum Truth;

class Detect : public OnBackend {
 protected:
  /// Centres at 0, 10 and 100, with 60%, 38% and 2% of the weight.
  AlarmRule rule_of(const DetectOptions& options, std::span<const Truth> truth = {}) const {
    return fit_alarm_rule(model_, rows_, options, on_device({.weights = weights_}), truth);
  }

  Alarms alarms_of(const AlarmRule& rule, const Doubles& values) const {
    return detect(model_, rule, column(values), on_device().compute);
  }

 private:
  Matrix rows_ = column({-1, 1, 8, 12, 100});
  Doubles weights_{30, 30, 19, 19, 2};
  Model model_{.algorithm = "kmeans", .centers = column({0, 10, 100})};
};

TEST_P(Detect, AScoreIsTheMeanDistanceToTheNearestShareOfTheRows) {
  const AlarmRule rule = rule_of({.normal_fraction = 0.92});
  const Alarms alarms = alarms_of(rule, {2, 13, 100});
  // The rare cluster is a quarter of the 8% that count.
  EXPECT_THAT(alarms.scores, ElementsAre(2, 3, ::testing::DoubleNear(0.75 * 90, 1e-12)));
  EXPECT_THAT(alarms.labels, ElementsAre(0, 1, 2));
  EXPECT_EQ(rule.threshold, 2);
  EXPECT_THAT(alarms.flags, ElementsAre(0, 1, 1));
}

TEST_P(Detect, TheThresholdFlagsNoMoreThanTheRate) {
  EXPECT_EQ(rule_of({.labeling = Labeling::size, .false_alarm_rate = 0}).threshold, 90);
  EXPECT_EQ(rule_of({.labeling = Labeling::size, .false_alarm_rate = 0.39}).threshold, 2);
  EXPECT_EQ(rule_of({.labeling = Labeling::size, .false_alarm_rate = 0.41}).threshold, 1);
}

TEST_P(Detect, RadiiFlagSmallClustersAndFarRows) {
  const AlarmRule rule = rule_of({.labeling = Labeling::size, .radius_quantile = 0.995});
  EXPECT_THAT(rule.radii, ElementsAre(1, 2, -1));
  const Alarms alarms = alarms_of(rule, {1.5, 11.5, 100});
  EXPECT_THAT(alarms.flags, ElementsAre(1, 0, 1));
  EXPECT_THAT(alarms.scores, ElementsAre(1.5, 1.5, 90));
  EXPECT_THAT(error_of<ConfigError>([&] { rule_of({.radius_quantile = 0.9}); }), HasSubstr("size"));
}

TEST_P(Detect, TheMajorityFollowsTheTruth) {
  const DetectOptions options{.labeling = Labeling::majority};
  const AlarmRule rule = rule_of(options, std::vector{attack, attack, normal, unknown, normal});
  EXPECT_THAT(rule.weights, ElementsAre(0, 1, 1));
  EXPECT_THAT(alarms_of(rule, {0, 9, 100}).flags, ElementsAre(1, 0, 0));
  EXPECT_THAT(error_of<DataError>([&] { rule_of(options); }), HasSubstr("0 values for 5 rows"));
  EXPECT_THAT(error_of<DataError>([&] { rule_of(options, std::vector(5, attack)); }),
              HasSubstr("no cluster"));
}

TEST_P(Detect, ScatteredOutliersAreAllFlagged) {
  const Matrix blobs = five_blobs();
  const Matrix rows = matrix_of(DType::float64, 505, blobs.cols(), [&](auto row, auto col) {
    return row < 500 ? blobs(row, col) : static_cast<double>((row - 499) * (col + 1) * 70);
  });
  std::vector truth(505, attack);
  std::fill_n(truth.begin(), 500, normal);
  const Settings settings = on_device();
  const Model model = fit(rows, KMeans{.k = 20, .n_init = 1}, settings).model;
  const Alarms alarms =
      detect(model, fit_alarm_rule(model, rows, {}, settings), rows, settings.compute);
  const DetectionRates rates = rate_alarms(alarms, truth);
  EXPECT_EQ(rates.detection_rate, 1);
  EXPECT_EQ(rates.false_alarm_rate, 10.0 / 500);
  const Compute reference{.device = "reference"};
  EXPECT_EQ(alarms.scores,
            detect(model, fit_alarm_rule(model, rows, {}, {.compute = reference}), rows, reference)
                .scores);
}

COVEY_ON_EVERY_DEVICE(Detect);

TEST(DetectionRates, TheCurveKeepsItsCornersAndSharesTies) {
  const Alarms alarms{Array<double>(7), Array<std::uint8_t>(7)};
  std::ranges::copy(Doubles{9, 8, 7, 5, 5, 2, 1}, alarms.scores.begin());
  std::ranges::copy(Labels{1, 1, 1, 0, 0, 0, 0}, alarms.flags.begin());
  const DetectionRates rates =
      rate_alarms(alarms, std::vector{attack, attack, unknown, attack, normal, normal, normal});
  EXPECT_EQ(rates.detection_rate, 2.0 / 3);
  EXPECT_EQ(rates.false_alarm_rate, 0);
  EXPECT_THAT(rates.auc, ::testing::Optional(DoubleEq(8.5 / 9)));
  EXPECT_THAT(rates.roc, ElementsAre(FieldsAre(::testing::_, 0, 0), FieldsAre(8, 0, 2.0 / 3),
                                     FieldsAre(5, 1.0 / 3, 1), FieldsAre(1, 1, 1)));
  EXPECT_FALSE(rate_alarms(alarms, std::vector(7, normal)).detection_rate);
}

}  // namespace
}  // namespace covey::testing
