#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include "tests/simt/control.hpp"
#include "tests/simt/kernels/samples.hpp"

namespace simt {
namespace {

template <class T>
Traffic global_traffic(int stride, int launches = 1) {
  reset_counters();
  run_strided_global<T>(stride, launches);
  return traffic_of("strided_global");
}

template <class T>
std::int64_t conflicts(int stride) {
  reset_counters();
  run_strided_shared<T>(stride);
  const Traffic traffic = traffic_of("strided_shared");
  EXPECT_EQ(traffic.shared_requests, 1);
  return traffic.bank_conflicts;
}

TEST(Traffic, CountsSectorsOfEachRequest) {
  EXPECT_EQ(global_traffic<float>(0).read.sectors, 1);
  EXPECT_EQ(global_traffic<float>(1).read.sectors, 4);
  EXPECT_EQ(global_traffic<float>(2).read.sectors, 8);
  EXPECT_EQ(global_traffic<float>(9).read.sectors, 32);
  EXPECT_EQ(global_traffic<float>(9).written.sectors, 4);
}

TEST(Traffic, AVectorIsOneRequest) {
  const Traffic traffic = global_traffic<float4>(1, /*launches=*/3);
  EXPECT_EQ(traffic.launches, 3);
  for (const GlobalTraffic& way : {traffic.read, traffic.written}) {
    EXPECT_EQ(way.requests, 3);
    EXPECT_EQ(way.bytes, 3 * 512);
    EXPECT_EQ(way.sectors, 3 * 16);
    EXPECT_EQ(way.distinct_sectors, 3 * 16);
  }
}

TEST(Traffic, ASectorIsDistinctOnceALaunch) {
  reset_counters();
  order_of_threads(3, 32);
  const Traffic traffic = traffic_of("take_turn");
  EXPECT_EQ(traffic.read.sectors, 3);
  EXPECT_EQ(traffic.read.distinct_sectors, 1);
}

TEST(Traffic, CountsBankConflicts) {
  EXPECT_EQ(conflicts<float>(1), 0);
  EXPECT_EQ(conflicts<float>(2), 1);
  EXPECT_EQ(conflicts<float>(32), 31);
  EXPECT_EQ(conflicts<float>(33), 0);
  EXPECT_EQ(conflicts<double>(1), 0);
  EXPECT_EQ(conflicts<double>(2), 2);
  EXPECT_EQ(conflicts<float4>(1), 0);
  EXPECT_EQ(conflicts<float4>(8), 4 * 7);
}

TEST(Traffic, CountsAsyncCopiesAndMatrixLoads) {
  for (const auto& [stride, want] : {std::pair{144, 0}, std::pair{128, 2 * 4 * 7}}) {
    reset_counters();
    run_staged_matrices(stride);
    const Traffic traffic = traffic_of("staged_matrices");
    EXPECT_EQ(traffic.read.sectors, 16);
    EXPECT_EQ(traffic.shared_requests, 2);
    EXPECT_EQ(traffic.bank_conflicts, want);
  }
}

TEST(TrafficDeathTest, AKernelThatNeverRanIsNoZero) {
  EXPECT_DEATH(traffic_of("misspelt"), "no kernel has run");
}

}  // namespace
}  // namespace simt
