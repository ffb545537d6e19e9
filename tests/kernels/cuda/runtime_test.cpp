// What a fit asks of the CUDA runtime: memory, launches and waits.
#include <future>

#include "tests/kernels/cuda/gpu_rows.hpp"
#include "tests/kernels/cuda/trials.hpp"
#include "tests/simt/control.hpp"
#include "tests/simt/device/runtime_api.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using cuda::Screen;
using ::testing::HasSubstr;

TEST(Runtime, AFailedAllocationLeaksNothingAndSpoilsNoLaterFit) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 60, 9, 1}.rows();
  const KMeans method{.k = 3, .n_init = 1, .max_iter = 1};
  for (const Screen screen : {Screen::float32, Screen::tensor}) {
    const simt::ScopedMachine machine{{.has_memory_pools = screen == Screen::tensor}};
    const Result want = fit_by(screen, rows, method);
    const std::int64_t allocations = simt::counters().allocations;
    ASSERT_GT(allocations, 10);
    for (std::int64_t failing = 1; failing <= allocations; ++failing) {
      SCOPED_TRACE(failing);
      simt::fail_allocation(failing);
      EXPECT_THAT(error_of<ResourceError>([&] { fit_by(screen, rows, method); }),
                  HasSubstr("out of memory"));
      EXPECT_EQ(simt::counters().live_bytes, 0);
      expect_same_fit(fit_by(screen, rows, method), want);
    }
  }
}

// The engine reports once after each burst, so the counters there tell what a burst cost.
TEST(Runtime, ABurstOfIterationsWaitsOnceAndNeverAllocates) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 300, 9, 2}.rows();
  for (const Screen screen : {Screen::float32, Screen::tensor}) {
    const simt::ScopedMachine machine{{}};
    std::string_view stage;
    simt::Counters before;
    int bursts = 0;
    const auto after_burst = [&](const Progress& progress) {
      const simt::Counters now = simt::counters();
      if (progress.stage == stage) {
        ++bursts;
        EXPECT_EQ(now.host_waits - before.host_waits, 1) << stage;
        EXPECT_EQ(now.allocations, before.allocations) << stage;
      }
      stage = progress.stage;
      before = now;
    };
    const Result result =
        fit_by(screen, rows, {.k = 12, .n_init = 1, .tol = 0}, {.on_progress = after_burst});
    EXPECT_GT(result.iterations, 3);
    EXPECT_GE(bursts, 2);
  }
}

TEST(Runtime, LaterIterationsOfEveryMethodAreReplayed) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 300, 9, 2}.rows();
  const auto expect_replays = [&](const auto& method) {
    const auto counters_of = [&](std::int64_t iterations) {
      const simt::ScopedMachine machine{{}};
      auto limited = method;
      limited.max_iter = iterations;
      fit(rows, limited, {.compute = {.device = "cuda"}});
      return simt::counters();
    };
    const simt::Counters few = counters_of(8);
    const simt::Counters more = counters_of(14);
    EXPECT_GT(more.graph_launches, few.graph_launches);
    EXPECT_EQ(more.launches, few.launches);
  };
  expect_replays(KMeans{.k = 12, .init = Seeding::forgy, .n_init = 9, .tol = 0});
  expect_replays(FuzzyCMeans{.k = 3, .n_init = 1, .tol = 0});
  expect_replays(PopulationSearch{.k = 3, .population = 5, .polish = false});
}

TEST(Runtime, WorkThatCannotBeRecordedLeavesTheBackEndUsable) {
  const std::unique_ptr<Backend> backend = make_backend("cuda");
  const Buffer<std::uint8_t> buffer{*backend, 1};
  std::uint8_t value = 0;
  backend->fill(buffer.data(), 1, 1);
  EXPECT_FALSE(backend->record([&] {
    backend->fill(buffer.data(), 2, 1);
    backend->download(&value, buffer.data(), 1);
  }));
  backend->download(&value, buffer.data(), 1);
  EXPECT_EQ(value, 1);
}

TEST(Runtime, FitsMayRunSideBySide) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 100, 9, 2}.rows();
  const KMeans method{.k = 5, .n_init = 1, .tol = 0};
  const Result want = fit(rows, method);
  const auto fit_often = [&] {
    for (int i = 0; i < 5; ++i) expect_same_fit(fit_by(Screen::tensor, rows, method), want);
  };
  auto other = std::async(std::launch::async, fit_often);
  fit_often();
  other.get();
}

TEST(Runtime, BoundsSpareSettledRowsTheirScreenAndRestWhileCentersJump) {
  constexpr std::int64_t n = 2048;
  const Matrix rows = matrix_of(DType::float32, n, 16, [](auto row, auto f) {
    return (row % 16 == f ? 10 : 0) + 0.01 * seeded_below(f, row, 100);
  });
  const PreparedRows data{rows, {}, {}, Metric::sqeuclidean, Threads{1}};
  Engine engine{cuda::make_backend({}, Screen::tensor), data, {}};
  const Shape shape{1, 16, 16};
  ClusterSums sums = engine.sum_layout();
  engine.reserve({.shape = shape, .sums = sums, .many_passes = true});
  const auto words = engine.zeros<std::int64_t>(shape.k * sums.record_words());
  const auto tallies = engine.zeros<AssignTally>(1);
  const auto labels = engine.zeros<std::int32_t>(n);
  sums.words = words.data();
  const auto products_with = [&](std::int64_t first_row, double shift) {
    const auto values = engine.upload(values_of(matrix_of(
        DType::float64, 16, 16, [&](auto c, auto f) { return rows(first_row + c, f) + shift; })));
    simt::reset_counters();
    engine.assign({{values.data(), shape}, labels.data(), sums, tallies.data()});
    EXPECT_EQ(engine.on_host(labels)[n - 1], 15 - first_row);
    return simt::counters().mma_instructions;
  };
  const std::int64_t all = n * 16 * 16 / (16 * 8 * 16);
  EXPECT_EQ(products_with(0, 0), all);
  EXPECT_EQ(products_with(0, 0.1), 0);
  EXPECT_EQ(products_with(1, 0), all);
  // Labels that the caller changes are put right, though no row is screened.
  engine.fill_bytes(labels, 0);
  EXPECT_EQ(products_with(1, 0), 0);
}

TEST(Runtime, RowsOnTheGpuAreNeitherCopiedNorMoved) {
  constexpr std::int64_t n = 3000;
  const TwinRows rows{Sample{Kind::blobs, DType::float32, n, 64, 1}.rows(), DType::float16};
  const simt::ScopedMachine machine{{}};
  const std::int64_t before = simt::counters().live_bytes;
  fit(rows.on_gpu, KMeans{.k = 2, .n_init = 1, .max_iter = 1, .tol = 0});
  const simt::Counters counters = simt::counters();
  EXPECT_LT(counters.peak_bytes - before, 24 * n);
  EXPECT_LT(counters.bytes_to_device + counters.bytes_to_host, 12 * n);
}

TEST(Runtime, NarrowRowsAreUploadedAsTheyAreAndStayWithinTheMemoryLimit) {
  constexpr std::int64_t n = 3000;
  constexpr std::int64_t d = 64;
  for (const DType dtype : {DType::bfloat16, DType::uint8}) {
    const TwinRows rows{Sample{Kind::blobs, DType::float32, n, d, 1}.rows(), dtype};
    const simt::ScopedMachine machine{{}};
    const std::int64_t before = simt::counters().live_bytes;
    fit_by(Screen::tensor, rows.on_host, {.k = 2, .n_init = 1, .max_iter = 1, .tol = 0});
    EXPECT_LT(simt::counters().bytes_to_device, n * (d * size_of(dtype) + 1));
    EXPECT_LT(simt::counters().peak_bytes - before, n * (d * size_of(dtype) + 2 * d + 64));
  }
}

// Over 8 MB, so that they go in two pieces, which end within a row.
TEST(Runtime, RowsAreScaledSurveyedAndPackedAsTheyArrive) {
  constexpr std::int64_t n = 17'000;
  constexpr std::int64_t d = 63;
  const Matrix values = Sample{Kind::blobs, DType::float64, n, d, 1}.rows();
  const Doubles centers = random_rows(values, 5, 1);
  const PreparedRows data{values, {}, {}, Metric::cosine, Threads{1}};
  const auto labels_on = [&](std::unique_ptr<Backend> backend) {
    const simt::ScopedMachine machine{{}};
    Engine engine{std::move(backend), data, {}};
    const std::int64_t in_upload = simt::counters().launches;
    engine.reserve({.shape = {1, 5, d}, .many_passes = true});
    EXPECT_EQ(simt::counters().launches, in_upload);
    EXPECT_EQ(in_upload, engine.gpu() < 0 ? 0 : 2 * 3);
    const auto labels = engine.allocate<std::int32_t>(n);
    const Buffer<double> uploaded = engine.upload(centers);
    engine.assign({{uploaded.data(), {1, 5, d}}, labels.data()});
    return std::tuple{to_vector(engine.on_host(labels)), engine.magnitudes().largest,
                      engine.magnitudes().smallest};
  };
  EXPECT_EQ(labels_on(cuda::make_backend({}, Screen::tensor, 5)), labels_on(make_backend("cpu")));

  // The frame is chosen before the survey has seen this.
  values.set(0, 0, NAN);
  EXPECT_THROW(Engine(cuda::make_backend({}, Screen::tensor, 5), data, {}), DataError);
}

TEST(Runtime, AFitRunsOnTheGpuThatHoldsTheRowsUnlessAnotherIsNamed) {
  const simt::ScopedMachine machine{{.devices = 2}};
  const TwinRows rows{Sample{Kind::blobs, DType::float32, 2000, 8, 1}.rows(), DType::float64,
                      Layout::row_major, 1};
  const KMeans method{.k = 2, .n_init = 1, .max_iter = 1, .tol = 0};
  const Result want = fit(rows.on_host, method);
  for (const std::string device : {"auto", "cuda", "cuda:1", "cuda:0"}) {
    simt::reset_counters();
    expect_same_fit(fit(rows.on_gpu, method, {.compute = {.device = device}}), want);
    EXPECT_EQ(simt::counters().bytes_to_device >= 2000 * 8 * 8, device == "cuda:0") << device;
  }
}

TEST(Runtime, AFitWaitsForTheDefaultStreamToWriteItsRows) {
  const TwinRows rows{column(Doubles(6, 0)), DType::float64};
  const Doubles values = two_groups();
  cudaMemcpyAsync(rows.gpu_memory.get(), values.data(), 6 * 8, cudaMemcpyHostToDevice, nullptr);
  EXPECT_EQ(sorted_centers(fit(rows.on_gpu, KMeans{.k = 2})), (Doubles{1, 11}));
}

}  // namespace
}  // namespace covey::testing
