// Memory limits, devices, threads and forks.
#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using MemoryLimit = OnBackend;

TEST_P(MemoryLimit, TooLittleIsRefusedWithBothFigures) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 20'000, 2, 1}.rows();
  Settings settings = on_device();
  settings.compute.memory_limit = 100'000;
  EXPECT_THAT(
      error_of<ResourceError>([&] { fit(rows, KMeans{.k = 3}, settings); }),
      AllOf(HasSubstr("needs at least"), HasSubstr("(100000 bytes)"), HasSubstr("--memory-limit")));
}

// Each limit stops the fit at a later allocation, until one lets it through.
TEST_P(MemoryLimit, AnyLimitGivesAClearErrorOrTheSameFit) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 500, 3, 1}.rows();
  const KMeans method{.k = 5, .n_init = 2, .max_iter = 3};
  Settings settings = on_device({.compute = {.threads = 1}});
  const Result want = fit(rows, method, settings);
  int refusals = 0;
  for (settings.compute.memory_limit = 1;; ++refusals) {
    try {
      expect_same_fit(fit(rows, method, settings), want);
      break;
    } catch (const ResourceError& error) {
      const std::string& cause = error.problem().cause;
      const std::int64_t needed = std::stoll(cause.substr(cause.find('(') + 1));
      ASSERT_GT(needed, settings.compute.memory_limit);
      settings.compute.memory_limit = needed;
    }
  }
  EXPECT_GT(refusals, 5);
}

COVEY_ON_EVERY_DEVICE(MemoryLimit);

TEST(MemoryOnTheCpu, ManyCentersNeedNoMatrixOfDistances) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 200'000, 2, 1}.rows();
  const KMeans method{.k = 10'000, .init = Seeding::forgy, .max_iter = 1};
  expect_same_fit(fit(rows, method, {.compute = {.device = "cpu", .memory_limit = 256 << 20}}),
                  fit(rows, method, {.compute = {.device = "cpu"}}));
}

TEST(MemoryOnTheCpu, WithNoRoomForTheScreeningCopyTheFitIsTheSame) {
  const Matrix rows = Sample{Kind::blobs, DType::float32, 100'000, 32, 1}.rows();
  const KMeans method{.k = 5, .n_init = 1, .max_iter = 3};
  const Compute tight{.device = "cpu", .threads = 2, .memory_limit = 100'000L * (32 * 4 + 32)};
  expect_same_fit(fit(rows, method, {.compute = tight}), fit(rows, method));
}

TEST(Devices, AnUnknownNameOrNumberIsAnError) {
  const auto on = [](const char* device) {
    fit(column({1, 2}), KMeans{.k = 1}, {.compute = {.device = device}});
  };
  EXPECT_THAT(error_of<ConfigError>([&] { on("gpu"); }), HasSubstr("\"gpu\" is not a device"));
  EXPECT_THAT(error_of<ResourceError>([&] { on("cuda:99"); }), HasSubstr("--device cpu"));
}

TEST(Devices, AutoLeavesASmallJobOnTheCpu) {
  EXPECT_EQ(fit(column(two_groups()), KMeans{.k = 2}).device, "cpu");
}

TEST(Devices, EveryPathPassesItsCheck) {
  const std::vector<PathCheck> checks = check_devices();
  ASSERT_FALSE(checks.empty());
  for (const PathCheck& check : checks)
    EXPECT_TRUE(check.passed) << check.path << ": " << check.detail;
}

Doubles centers_of_many_copies() {
  const Matrix rows = matrix_of(DType::float64, 600'000, 1,
                                [values = two_groups()](auto i, auto) { return values[i % 6]; });
  return sorted_centers(
      fit(rows, KMeans{.k = 2, .n_init = 1}, {.compute = {.device = "cpu", .threads = 2}}));
}

TEST(Processes, FitsMayRunSideBySide) {
  auto other = std::async(std::launch::async, centers_of_many_copies);
  EXPECT_EQ(centers_of_many_copies(), (Doubles{1, 11}));
  EXPECT_EQ(other.get(), (Doubles{1, 11}));
}

TEST(Processes, AForkedChildCanFit) {
  ASSERT_EQ(centers_of_many_copies(), (Doubles{1, 11}));
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(centers_of_many_copies() == Doubles{1, 11} ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace covey::testing
