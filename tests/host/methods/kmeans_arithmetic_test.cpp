// Inputs on which k-means goes wrong by rounding, overflow or tiling, with their right answers.
#include <cmath>
#include <numeric>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

class KMeansArithmetic : public OnBackend {
 protected:
  /// The harness runs a GPU thread thousands of times slower than a card does.
  static bool is_emulated() {
    return GetParam() == "cuda" && find_devices().gpus[0].name.find("NVIDIA") == std::string::npos;
  }
};

TEST_P(KMeansArithmetic, LargeOffsetsKeepTheDigitsThatDecide) {
  for (const auto& [dtype, offset] : {std::pair{DType::float32, 1e6}, {DType::float64, 1e9}}) {
    Doubles values{0, 1, 2, 4, 5, 6};
    for (double& value : values) value += offset;
    const Matrix rows = column(values, dtype);
    const Result result = fit_from(rows, column({offset, offset + 6}), on_device());
    EXPECT_EQ(values_of(result.centers), (Doubles{offset + 1, offset + 5}));
    EXPECT_EQ(to_vector(result.labels), (Labels{0, 0, 0, 1, 1, 1}));
    EXPECT_EQ(predict(result.model, rows, 1, on_device().compute).labels, result.labels);
    for (std::size_t row = 0; row < values.size(); ++row) {
      const Prediction one =
          predict(result.model, column({values[row]}, dtype), 1, on_device().compute);
      EXPECT_EQ(one.labels[0], result.labels[row]);
    }
  }
}

TEST_P(KMeansArithmetic, SumsPassWhereFloat32Stalls) {
  // On the harness, weights carry the totals past 2^24 in place of rows.
  const std::int64_t n = is_emulated() ? 2000 : 20'000'000;
  const Doubles weights(is_emulated() ? n : 0, 10'000);
  const Matrix rows = matrix_of(DType::float32, n, 2,
                                [](auto row, auto f) { return f == 1 && row % 2 == 0 ? -1 : 1; });
  const Result result =
      fit(rows, KMeans{.k = 1, .n_init = 1, .tol = 0}, on_device({.weights = weights}));
  EXPECT_EQ(values_of(result.centers), (Doubles{1, 0}));
  EXPECT_EQ(result.sizes, Sizes{n});
  EXPECT_EQ(result.objective, 20'000'000);
}

TEST_P(KMeansArithmetic, RowsTimesCentersPassTwoToThe31) {
  // The slow back ends take the same lattice on fewer rows.
  const std::int64_t n = is_emulated() || GetParam() == "reference" ? 2200 : 2'200'000;
  const auto lattice = [](std::int64_t i, std::int64_t f) {
    return f == 0 ? i % 32 : i % 1024 / 32;
  };
  const Matrix rows =
      matrix_of(DType::float32, n, 2, [&](auto i, auto f) { return lattice(i, f) + 0.25; });
  const Result result =
      fit_from(rows, matrix_of(DType::float32, 1024, 2, lattice), on_device(), {.max_iter = 0});
  for (std::int64_t row = 0; row < n; ++row) ASSERT_EQ(result.labels[row], row % 1024);
  EXPECT_EQ(result.objective, static_cast<double>(n) / 8);
}

TEST_P(KMeansArithmetic, RowOrderDoesNotChangeAMean) {
  const std::int64_t n = 1'000'000;
  const Matrix rows = matrix_of(DType::float32, n, 1, [](auto i, auto) { return 1.0 / (i + 1); });
  MatrixView reversed{rows.data<float>() + n - 1, n, 1};
  reversed.row_stride = -1;
  const auto mean = [](const MatrixView& view) {
    return fit_from(view, column({0}), on_device(), {.max_iter = 1, .tol = 0}).centers(0, 0);
  };
  EXPECT_NEAR(mean(rows), 1.4392727e-5, 1e-12);
  EXPECT_EQ(mean(reversed), mean(rows));
}

TEST_P(KMeansArithmetic, ATieGoesToTheLowerIndex) {
  for (const Doubles& starts : {Doubles{0, 2}, Doubles{2, 0}}) {
    const Result result = fit_from(column({1, 0, 2}), column(starts), on_device(), {.max_iter = 0});
    EXPECT_EQ(result.labels[0], 0);
  }
}

TEST_P(KMeansArithmetic, TheToleranceHasNoUnits) {
  Sizes iterations;
  for (const double unit : {0x1p-40, 0x1p-20, 1.0, 0x1p20, 0x1p40}) {
    const Matrix rows = matrix_of(DType::float64, 100, 1, [&](auto i, auto) { return i * unit; });
    const Result result = fit_from(rows, column({0, unit}), on_device());
    EXPECT_EQ(values_of(result.centers), (Doubles{24.5 * unit, 74.5 * unit}));
    EXPECT_EQ(result.sizes, (Sizes{50, 50}));
    iterations.push_back(result.iterations);
  }
  EXPECT_THAT(iterations, ::testing::Each(iterations[0]));
}

TEST_P(KMeansArithmetic, AnOutlierNeitherBlursTheRestNorEndsTheFit) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    for (const std::int64_t copies : {1, 30}) {  // the second is sampled for its variance
      const std::int64_t n = 100 * copies;
      const Matrix rows =
          matrix_of(dtype, n + 1, 1, [&](auto i, auto) { return i < n ? i % 100 : 1e30; });
      const Result result = fit_from(rows, column({0, 1, 1e30}), on_device());
      EXPECT_EQ(values_of(result.centers), (Doubles{24.5, 74.5, rows(n, 0)}));
    }
  }
}

TEST_P(KMeansArithmetic, SquaresBeyondFloat32AreNoTrouble) {
  const Matrix rows =
      matrix_of(DType::float32, 6, 1, [](auto i, auto) { return two_groups()[i] * 1e20; });
  const Result result = fit(rows, KMeans{.k = 2}, on_device());
  EXPECT_THAT(sorted_centers(result),
              ::testing::Pointwise(::testing::DoubleNear(2e14), {1e20, 1.1e21}));
  EXPECT_NEAR(result.objective, 4e40, 1e35);
}

TEST_P(KMeansArithmetic, NoRowIsSampledAway) {
  const Matrix rows = matrix_of(DType::float64, 100'000, 1, [](auto i, auto) { return i; });
  const Result result = fit(rows, KMeans{.k = 1, .n_init = 1}, on_device());
  EXPECT_EQ(result.centers(0, 0), 49'999.5);
  EXPECT_EQ(result.objective, 83'333'333'325'000);
  EXPECT_EQ(result.labels.size(), 100'000);
}

TEST_P(KMeansArithmetic, SizesOffTheTilesNeverYieldAPaddingCenter) {
  for (const std::int64_t d : {1, 3, 17, 33, 129, 4099}) {
    for (const std::int64_t k : {1, 2, 33, 257}) {
      if (d == 4099 && k == 257) continue;
      const std::int64_t n = 2 * k + 1;
      const Matrix starts =
          matrix_of(DType::float32, k, d, [&](auto j, auto f) { return f == d - 1 ? j + 1 : 0; });
      const Matrix rows = matrix_of(DType::float32, n + 1, d, [&](auto i, auto f) {
        return f == d - 1 && i < n ? i % k + 1.25 : 0;
      });
      const Result result = fit_from(rows, starts, on_device(), {.max_iter = 0});
      for (std::int64_t row = 0; row < n; ++row)
        ASSERT_EQ(result.labels[row], row % k) << d << " " << k;
      EXPECT_EQ(result.labels[n], 0);
      EXPECT_EQ(result.objective, static_cast<double>(n) / 16 + 1);
    }
  }
}

TEST_P(KMeansArithmetic, AnyLayoutGivesTheSameFitAndIsLeftAlone) {
  Doubles values(25);
  std::iota(values.begin(), values.end(), -1);
  const Doubles before = values;
  const auto strided = [](const double* first, std::int64_t row_stride, std::int64_t col_stride) {
    MatrixView view{first, 6, 2};
    view.row_stride = row_stride;
    view.col_stride = col_stride;
    return view;
  };
  const MatrixView every_other = strided(&values[1], 4, 2);
  const Doubles by_column{0, 4, 8, 12, 16, 20, 2, 6, 10, 14, 18, 22};
  const Doubles misaligned{-1, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22};
  MatrixView starts = every_other;
  starts.rows = 2;
  starts.row_stride = 20;
  for (const MatrixView& rows : {every_other, strided(&values[21], -4, 2),
                                 strided(by_column.data(), 1, 6), strided(&misaligned[1], 2, 1)}) {
    const Result result = fit_from(rows, starts, on_device());
    EXPECT_EQ(values_of(result.centers), (Doubles{4, 6, 16, 18}));
    EXPECT_EQ(result.objective, 128);
  }
  EXPECT_EQ(values, before);
}

COVEY_ON_EVERY_DEVICE(KMeansArithmetic);

}  // namespace
}  // namespace covey::testing
