// What a fit asks of the CUDA runtime: memory, launches and waits.
#include "host/methods/kmeans.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "tests/simt/control.hpp"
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

}  // namespace
}  // namespace covey::testing
