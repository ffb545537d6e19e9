#include "host/engine/cost_model.hpp"

#include <gtest/gtest.h>

#include "host/engine/job_log.hpp"
#include "host/methods/kmeans.hpp"

namespace covey {
namespace {

constexpr CpuProperties workstation{.threads = 16, .hertz = 4e9, .lanes = 16};
constexpr CardProperties h100{90, 132, 1.98e9, 3.35e12};
constexpr CardProperties rtx_3060{86, 28, 1.78e9, 3.6e11};

JobSize kmeans_job(std::int64_t n, std::int64_t d, std::int64_t k, DType dtype = DType::float32) {
  return job_size(KMeans{.k = k, .n_init = 1, .max_iter = 20}, {nullptr, dtype, n, d});
}

bool card_wins(const JobSize& job, const CardProperties& card, const CpuProperties& cpu) {
  return gpu_seconds(job, cpu, card).total() < cpu_seconds(job, cpu);
}

TEST(CostModel, SmallJobsStayOnTheCpuAndLargeOnesGoToAStrongCard) {
  EXPECT_EQ(passes_of(kmeans_job(150, 4, 3)), 21);
  EXPECT_FALSE(card_wins(kmeans_job(150, 4, 3), h100, workstation));
  EXPECT_FALSE(card_wins(kmeans_job(10'000'000, 3, 16), h100, workstation));
  EXPECT_TRUE(card_wins(kmeans_job(5'000'000, 256, 16384), h100, workstation));
}

TEST(CostModel, TheChoiceFollowsBothDevices) {
  const JobSize middling = kmeans_job(1'000'000, 128, 1024);
  EXPECT_FALSE(card_wins(middling, h100, workstation));
  EXPECT_TRUE(card_wins(middling, h100, {.threads = 2, .hertz = 4e9, .lanes = 16}));
  EXPECT_TRUE(card_wins(middling, h100, {.threads = 16, .hertz = 3e9, .lanes = 8}));

  // Few cards are quick in float64, which only the screens avoid.
  JobSize doubles = kmeans_job(5'000'000, 256, 16384, DType::float64);
  EXPECT_TRUE(card_wins(doubles, rtx_3060, {.threads = 8, .hertz = 4e9, .lanes = 16}));
  doubles.is_screened = false;
  EXPECT_FALSE(card_wins(doubles, rtx_3060, workstation));
  EXPECT_TRUE(card_wins(doubles, h100, workstation));
}

TEST(CostModel, AJobWithNoShapeIsWeighedByItsProducts) {
  EXPECT_FALSE(card_wins({}, h100, workstation));
  EXPECT_TRUE(card_wins({.row_bytes = 1e8, .products = 1e14}, h100, workstation));
}

TEST(JobLog, NotesOnlyTheJobsLeftToAuto) {
  const JobLog log;
  choose_backend({.device = "cpu"}, kmeans_job(100, 4, 3));
  choose_backend({.device = "auto"}, kmeans_job(150, 4, 3));
  ASSERT_EQ(log.jobs().size(), 1);
  EXPECT_EQ(log.jobs()[0].rows, 150);
}

}  // namespace
}  // namespace covey
