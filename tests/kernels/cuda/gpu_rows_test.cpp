// Rows that are already on a GPU, and rows of a narrow type, give what the reference gives.
#include "tests/kernels/cuda/gpu_rows.hpp"

#include <array>
#include <cmath>

#include "host/engine/scaling.hpp"
#include "tests/kernels/cuda/trials.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::array types{DType::float64, DType::float32, DType::float16, DType::bfloat16,
                           DType::uint8};
constexpr std::array layouts{Layout::row_major, Layout::misaligned, Layout::padded,
                             Layout::column_major, Layout::reversed};
constexpr std::array scales{Scale::none, Scale::standard, Scale::minmax, Scale::robust,
                            Scale::unit};

Settings on(const char* device, Settings settings = {}) {
  settings.compute.device = device;
  return settings;
}

using GpuRows = OnBackend;

TEST_P(GpuRows, EveryTypeAndLayoutGivesTheReferencesFit) {
  const KMeans method{.k = 4, .n_init = 1, .max_iter = 3};
  std::uint64_t seed = 0;
  for (const DType dtype : types) {
    for (const Layout layout : layouts) {
      const Sample sample{Kind::blobs, DType::float64, 131, std::array{3, 13, 35}.at(++seed % 3),
                          seed};
      SCOPED_TRACE(sample.describe());
      const TwinRows rows{sample.rows(), dtype, layout};
      const Result want = fit(rows.on_host, method, on("reference"));
      const Result got = fit(rows.on_gpu, method);
      EXPECT_EQ(got.device, "cuda");
      expect_same_fit(got, want);
      expect_same_fit(fit(rows.on_host, method, on("cuda")), want);
      expect_same_fit(fit(rows.on_gpu, method, on(seed % 2 == 0 ? "cpu" : "reference")), want);
    }
  }
}

TEST_P(GpuRows, NarrowTypesTakeBothScreens) {
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::uint8}) {
    for (const Shape shape : {Shape{2, 9, 5}, Shape{1, 33, 21}, Shape{1, 130, 41}}) {
      const TwinRows rows{Sample{Kind::blobs, DType::float64, 133, shape.d, 1}.rows(), dtype};
      for (const cuda::Screen screen : {cuda::Screen::float32, cuda::Screen::tensor}) {
        EXPECT_EQ(difference_as_centers_move(rows.on_host, {}, shape, screen), "");
      }
    }
  }
}

TEST_P(GpuRows, ScalingCosineAndWeightsGiveTheSameBits) {
  std::uint64_t seed = 0;
  for (const Scale scale : scales) {
    for (const Metric metric : {Metric::sqeuclidean, Metric::cosine}) {
      const Sample sample{Kind::blobs, DType::float64, 150, 5, ++seed};
      SCOPED_TRACE(sample.describe());
      const Matrix values = sample.rows();
      for (std::int64_t f = 0; f < sample.d; ++f) values.set(7, f, 0);
      const TwinRows rows{values, types.at(seed % 5), layouts.at(seed % 4)};
      const Doubles weights = seed % 3 == 0 ? Doubles{} : sample.weights();
      const KMeans method{.k = 3, .metric = metric, .n_init = 1, .max_iter = 3};
      const Settings settings{.weights = weights, .scale = scale};
      const Result want = fit(rows.on_host, method, on("reference", settings));
      const Result got = fit(rows.on_gpu, method, settings);
      expect_same_fit(got, want);
      EXPECT_EQ(got.warnings, want.warnings);
      expect_same_fit(fit(rows.on_host, method, on("cuda", settings)), want);
      expect_same_fit(fit(rows.on_gpu, method, on("cpu", settings)), want);
    }
  }
}

TEST_P(GpuRows, ColumnStatisticsAreExactOnAwkwardData) {
  for (int kind = 0; kind < kinds; ++kind) {
    const Sample sample{static_cast<Kind>(kind), DType::float64, 1 + 5 * kind, kind == 1 ? 259 : 3,
                        1};
    const TwinRows rows{sample.rows(), DType::float64};
    for (const Scale scale : {Scale::standard, Scale::minmax, Scale::robust}) {
      const Scaling want = fit_scaling(rows.on_host, sample.weights(), scale, Threads{1});
      const Scaling got = fit_scaling(rows.on_gpu, sample.weights(), scale, Threads{1});
      EXPECT_EQ(got.shift, want.shift) << sample.describe();
      EXPECT_EQ(got.factor, want.factor) << sample.describe();
    }
  }
}

TEST_P(GpuRows, EmptyClustersAreRefilledAndTolStopsAsOnTheHost) {
  const TwinRows rows{Sample{Kind::lattice, DType::float32, 2100, 4, 1}.rows(), DType::float32};
  const TwinRows starts{matrix_of(DType::float32, 6, 4, [](auto c, auto) { return 1 + 50 * c; }),
                        DType::float32};
  const KMeans method{.tol = 0.5};
  const Result want = fit_from(rows.on_host, starts.on_host, on("reference"), method);
  EXPECT_THAT(want.sizes, ::testing::Each(::testing::Gt(0)));
  EXPECT_LT(want.iterations, fit_from(rows.on_host, starts.on_host, {}, {.tol = 0}).iterations);
  expect_same_fit(fit_from(rows.on_gpu, starts.on_gpu, {}, method), want);
}

TEST_P(GpuRows, AModelLabelsAndMeasuresThem) {
  const TwinRows rows{Sample{Kind::blobs, DType::float32, 99, 11, 1}.rows(), DType::float16};
  const Model model = fit(rows.on_host, KMeans{.k = 5}, {.scale = Scale::standard}).model;
  for (const std::int64_t top : {1, 3}) {
    const Prediction want = predict(model, rows.on_host, top);
    const Prediction got = predict(model, rows.on_gpu, top);
    EXPECT_EQ(got.device, "cuda");
    EXPECT_EQ(got.labels, want.labels);
    EXPECT_EQ(got.distances, want.distances);
  }
  const auto distances = [&](const MatrixView& view) {
    Doubles all;
    transform(model, view, [&](std::int64_t, const MatrixView& block) { all = values_of(block); });
    return all;
  };
  EXPECT_THAT(distances(rows.on_gpu),
              ::testing::Pointwise(::testing::DoubleNear(1e-7), distances(rows.on_host)));
}

TEST_P(GpuRows, SoftMethodsGiveWhatAnUploadGives) {
  const Matrix values = Sample{Kind::blobs, DType::float32, 99, 6, 1}.rows();
  const TwinRows rows{values, DType::bfloat16};
  const FuzzyCMeans fuzzy{.k = 3, .n_init = 1, .max_iter = 4};
  const Result got = fit(rows.on_gpu, fuzzy);
  expect_same_fit(got, fit(rows.on_host, fuzzy, on("cuda")));
  EXPECT_NEAR(got.objective / fit(rows.on_host, fuzzy, on("reference")).objective, 1, 1e-4);
  EXPECT_EQ(fitness(rows.on_gpu, rows.on_gpu, 33),
            fitness(rows.on_host, rows.on_host, 33, {}, on("cuda")));
}

TEST_P(GpuRows, SampledFitsGiveTheReferencesBits) {
  const TwinRows rows{Sample{Kind::blobs, DType::float32, 400, 5, 1}.rows(), DType::float16,
                      Layout::padded};
  const auto expect_same = [&](const auto& method, const Settings& settings) {
    expect_same_fit(fit(rows.on_gpu, method, settings),
                    fit(rows.on_host, method, on("reference", settings)));
  };
  expect_same(KMeans{.k = 4, .init = Seeding::kmeans_parallel, .n_init = 1}, {});
  expect_same(KMeans{.k = 4, .n_init = 1}, {.train_rows = 100});
  expect_same(MiniBatchKMeans{.k = 4, .max_iter = 1}, {});
}

TEST_P(GpuRows, TheFirstBadValueIsNamed) {
  const Matrix values = Sample{Kind::blobs, DType::float32, 41, 3, 1}.rows();
  const auto expect_named = [&](const char* place, DType dtype, Scale scale) {
    const TwinRows rows{values, dtype};
    const auto message = [&](const MatrixView& view) {
      return error_of<DataError>([&] { fit(view, KMeans{.k = 2}, {.scale = scale}); });
    };
    EXPECT_THAT(message(rows.on_gpu), HasSubstr(place));
    EXPECT_EQ(message(rows.on_gpu), message(rows.on_host));
  };
  values.set(40, 2, HUGE_VAL);
  for (std::size_t i = 0; i < 4; ++i) expect_named("row 40, column 2", types.at(i), Scale::none);
  values.set(17, 1, std::nan(""));
  for (const Scale scale : scales) expect_named("row 17, column 1", DType::float16, scale);
}

TEST_P(GpuRows, AViewThatNamesTheWrongPlaceIsRefused) {
  const Matrix values = column(two_groups());
  MatrixView view = values;
  view.gpu = 0;
  EXPECT_THAT(error_of<DataError>([&] { fit(view, KMeans{.k = 2}); }), HasSubstr("but is not"));
  view.gpu = 99;
  EXPECT_THAT(error_of<ResourceError>([&] { fit(view, KMeans{.k = 2}); }), HasSubstr("GPU 99"));
}

// Three pieces, of which the last is short and none ends with a row.
TEST_P(GpuRows, LargeArraysTravelWhole) {
  constexpr std::int64_t n = 310'001;
  constexpr std::int64_t d = 7;
  const Matrix values =
      matrix_of(DType::float64, n, d, [](auto row, auto f) { return row * d + f; });
  MatrixView transposed{values.data<double>(), d, n};
  transposed.row_stride = 1;
  transposed.col_stride = d;
  for (const MatrixView& view : {values.view(), transposed}) {
    const std::unique_ptr<Backend> backend = make_backend("cuda");
    Doubles back(n * d);
    backend->download(back.data(), backend->bind(rows_of(view)).data, n * d * 8);
    EXPECT_TRUE(back == values_of(view));
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, GpuRows, ::testing::Values("cuda"), backend_name);

}  // namespace
}  // namespace covey::testing
