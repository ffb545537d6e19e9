#include <cmath>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using Predict = OnBackend;

TEST_P(Predict, RanksTheNearestCentersWithTiesToTheLower) {
  const Model model{.centers = column({10, 0, 4, 2})};
  const Prediction found = predict(model, column({3, 9}), 3, on_device().compute);
  EXPECT_EQ(to_vector(found.labels), (Labels{2, 3, 1, 0, 2, 3}));
  EXPECT_EQ(to_vector(found.distances), (Doubles{1, 1, 3, 1, 5, 7}));
}

TEST_P(Predict, TheFirstOfSeveralIsTheLabel) {
  const Matrix rows = Sample{Kind::near_ties, DType::float64, 300, 4, 1}.rows();
  const Model model{.centers = Sample{Kind::near_ties, DType::float64, 20, 4, 2}.rows()};
  const Prediction one = predict(model, rows, 1, on_device().compute);
  const Prediction two = predict(model, rows, 2, on_device().compute);
  for (std::int64_t row = 0; row < rows.rows(); ++row)
    ASSERT_EQ(two.labels[2 * row], one.labels[row]);
}

TEST_P(Predict, OneRowAtATimeGivesTheSameBits) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    for (const Metric metric : {Metric::sqeuclidean, Metric::cosine}) {
      const Matrix rows = Sample{Kind::near_ties, dtype, 60, 11, 1}.rows();
      const Model model{
          .metric = metric,
          .scaling = {Scale::standard, Doubles(11, 0.3), Doubles(11, 1.7)},
          .centers = Sample{Kind::near_ties, dtype, 20, 11, 2}.rows(),
      };
      const Prediction all = predict(model, rows, 1, on_device().compute);
      for (std::int64_t row = 0; row < rows.rows(); ++row) {
        const MatrixView view{rows.data<char>() + row * 11 * size_of(dtype), dtype, 1, 11};
        const Prediction one = predict(model, view, 1, {.device = "cpu"});
        ASSERT_EQ(one.labels[0], all.labels[row]);
        ASSERT_EQ(one.distances[0], all.distances[row]);
      }
    }
  }
}

TEST_P(Predict, TransformStreamsUnsquaredDistancesInOrder) {
  const std::int64_t k = 2000;
  const auto index = [](std::int64_t i, std::int64_t) { return static_cast<double>(i); };
  const Model model{.centers = matrix_of(DType::float32, k, 1, index)};
  std::int64_t next = 0;
  int blocks = 0;
  const auto check = [&](std::int64_t first, const MatrixView& block) {
    ASSERT_EQ(first, next);
    for (std::int64_t i = 0; i < block.rows; ++i, ++next) {
      for (const std::int64_t c : {0L, 7L, k - 1})
        ASSERT_NEAR(block(i, c), std::abs(next - c), 1e-5);
    }
    ++blocks;
  };
  transform(model, matrix_of(DType::float32, 600, 1, index), check, on_device().compute);
  EXPECT_EQ(next, 600);
  EXPECT_GT(blocks, 1);
}

TEST_P(Predict, RefusesTheWrongWidthOrTooManyNeighbours) {
  const Model model{.centers = column({0, 1})};
  const Doubles wide{1, 2};
  EXPECT_THAT(
      error_of<DataError>([&] { predict(model, {wide.data(), 1, 2}, 1, on_device().compute); }),
      ::testing::HasSubstr("the data has 2 columns, but the model has 1"));
  EXPECT_THAT(error_of<ConfigError>([&] { predict(model, column({1}), 3, on_device().compute); }),
              ::testing::HasSubstr("top: 3 is out of range"));
}

COVEY_ON_EVERY_DEVICE(Predict);

}  // namespace
}  // namespace covey::testing
