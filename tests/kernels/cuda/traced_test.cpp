// The kernels under the tracer, which ends the program at a race or a read of unwritten memory.
#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/path_checks.hpp"
#include "tests/kernels/cuda/pass_counts.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using cuda::Screen;

TEST(Races, NoPathHasOne) {
  const std::vector<PathCheck> checks = check_gpu(0);
  EXPECT_GT(checks.size(), 15);
  for (const PathCheck& check : checks) EXPECT_TRUE(check.passed) << check.path;
}

TEST(Races, NorHasWgmma) {
  const simt::ScopedMachine machine{{.compute_capability = 90}};
  for (const std::int64_t d : {128, 288}) EXPECT_TRUE(cuda::check_warpgroup_path_once(0, d).passed);
}

TEST(Races, NorHasAWholeFitOverSeveralBlocks) {
  const Sample sample{Kind::blobs, DType::float32, 1300, 3, 1};
  const Matrix rows = sample.rows();
  const std::vector<double> weights = sample.weights();
  const auto fit_on = [&](const char* device) {
    return fit(rows, KMeans{.k = 4, .n_init = 2, .max_iter = 2},
               {.weights = weights, .scale = Scale::standard, .compute = {.device = device}});
  };
  expect_same_fit(fit_on("cuda"), fit_on("reference"));
}

// The least is one read of each row and of its label.
TEST(Traffic, MemoryBoundShapesMoveLittleMoreThanTheLeastPossible) {
  constexpr std::int64_t n = 4096;
  const simt::ScopedMachine machine{{.finds_races = false}};
  for (const auto& [shape, screen] :
       {std::pair{Shape{1, 16, 3}, Screen::float32}, std::pair{Shape{1, 10, 16}, Screen::float32},
        std::pair{Shape{1, 64, 16}, Screen::tensor}, std::pair{Shape{1, 32, 64}, Screen::tensor}}) {
    const PassCounts counts = count_assignments(n, shape, screen).unbounded;
    const simt::Traffic& traffic = counts.traffic;
    const std::int64_t least = n * (4 * shape.d + 4);
    SCOPED_TRACE(shape.d);
    EXPECT_LE(counts.bytes_moved(), 1.2 * least);
    EXPECT_GE(counts.bytes_moved(), least / 2);
    // With no cache at all, too: rows are read in whole sectors.
    if (screen == Screen::float32) {
      EXPECT_LE(32 * (traffic.read.sectors + traffic.written.sectors), 1.2 * least);
    }
    EXPECT_LE(traffic.bank_conflicts, traffic.shared_requests / 2);
  }
}

TEST(Traffic, ASkippedRowCostsOnlyItsBoundAndItsLabels) {
  constexpr std::int64_t n = 4096;
  const simt::ScopedMachine machine{{.finds_races = false}};
  const PassCounts counts = count_assignments(n, {1, 8, 64}, Screen::tensor).settled;
  EXPECT_EQ(counts.mma_instructions, 0);
  EXPECT_LE(counts.bytes_moved(), 1.2 * n * (8 + 4 + 8) + 64 * 1024);
}

TEST(Traffic, ABatchOfSetsReadsTheRowsOnce) {
  constexpr std::int64_t n = 8192;
  const simt::ScopedMachine machine{{.finds_races = false}};
  const PassCounts counts = count_assignments(n, {4, 5, 8}, Screen::float32).unbounded;
  EXPECT_LE(counts.traffic.read.bytes, 1.2 * n * (4 * 8 + 4 * 4));
}

}  // namespace
}  // namespace covey::testing
