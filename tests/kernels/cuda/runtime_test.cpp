// What a fit asks of the CUDA runtime: memory, launches and waits.
#include "host/methods/kmeans.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "tests/kernels/cuda/gpu_rows.hpp"
#include "tests/simt/control.hpp"
#include "tests/simt/device/runtime_api.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using cuda::Screen;
using ::testing::HasSubstr;

Result fit_by(Screen screen, const MatrixView& rows, const KMeans& method,
              const Compute& compute = {}) {
  const PreparedRows data{rows, {}, {}, Metric::sqeuclidean, Threads{1}};
  Engine engine{cuda::make_backend({}, screen), data, compute};
  return fit_method(engine, method, {});
}

TEST(Runtime, AFailedAllocationLeaksNothingAndSpoilsNoLaterFit) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 60, 9, 1}.rows();
  const KMeans method{.k = 3, .n_init = 1, .max_iter = 1};
  for (const Screen screen : {Screen::float32, Screen::tensor}) {
    const simt::ScopedMachine machine{{}};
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
