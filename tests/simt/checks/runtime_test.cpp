// The emulated runtime's streams, graphs, limits and orders.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tests/simt/control.hpp"
#include "tests/simt/kernels/device_array.cuh"
#include "tests/simt/kernels/samples.hpp"

namespace simt {
namespace {

/// Two streams whose work writes its letters to `log`.
class Streams : public testing::Test {
 protected:
  void SetUp() override {
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&event);
  }

  void TearDown() override {
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaGetLastError();
  }

  cudaError_t note(cudaStream_t stream, char letter) {
    return enqueue(stream, [this, letter] { log += letter; });
  }

  cudaError_t follow(cudaStream_t follower, cudaStream_t leader) const {
    cudaEventRecord(event, leader);
    return cudaStreamWaitEvent(follower, event);
  }

  void begin_capture() const {
    ASSERT_EQ(cudaStreamBeginCapture(first, cudaStreamCaptureModeThreadLocal), cudaSuccess);
  }

  /// Queues the replays, and destroys the graph before they run.
  cudaError_t end_capture_and_replay(int times) const {
    cudaGraph_t graph = nullptr;
    if (const cudaError_t error = cudaStreamEndCapture(first, &graph)) return error;
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiate(&executable, graph);
    cudaGraphDestroy(graph);
    for (int i = 0; i < times; ++i) cudaGraphLaunch(executable, first);
    return cudaGraphExecDestroy(executable);
  }

  ScopedMachine scope{{}};
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
  std::string log;
};

TEST_F(Streams, WorkRunsOnlyAsFarAsTheHostWaits) {
  note(first, 'a');
  cudaEventRecord(event, first);
  note(first, 'b');
  note(second, 'c');
  EXPECT_EQ(log, "");
  cudaEventSynchronize(event);
  EXPECT_EQ(log, "a");
  cudaStreamSynchronize(second);
  EXPECT_EQ(log, "ac");
  cudaDeviceSynchronize();
  EXPECT_EQ(log, "acb");
  EXPECT_EQ(counters().host_waits, 3);
}

TEST_F(Streams, AnEventOrdersTwoStreams) {
  note(first, 'a');
  follow(second, first);
  note(first, 'b');
  note(second, 'c');
  cudaStreamSynchronize(second);
  EXPECT_EQ(log, "ac");
}

TEST_F(Streams, OnlyABlockingStreamTakesTurnsWithTheDefaultOne) {
  cudaStream_t blocking = nullptr;
  cudaStreamCreate(&blocking);
  note(blocking, 'a');
  note(first, 'b');
  note(nullptr, 'c');
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(log, "ac");
  cudaStreamDestroy(blocking);
}

TEST_F(Streams, PollingEnds) {
  note(first, 'a');
  EXPECT_EQ(cudaStreamQuery(first), cudaErrorNotReady);
  EXPECT_EQ(cudaStreamQuery(first), cudaSuccess);
  EXPECT_EQ(log, "a");
}

TEST_F(Streams, CapturedWorkRunsOnceForEachReplay) {
  note(first, 'a');
  begin_capture();
  note(first, 'b');
  note(first, 'c');
  ASSERT_EQ(end_capture_and_replay(3), cudaSuccess);
  EXPECT_EQ(log, "");
  cudaStreamSynchronize(first);
  EXPECT_EQ(log, "abcbcbc");
  EXPECT_EQ(counters().graph_launches, 3);
}

TEST_F(Streams, AGraphKeepsArgumentsButReadsHostMemoryAnew) {
  const DeviceArray<int> total{std::vector{0}};
  int start = 1;
  begin_capture();
  cudaMemcpyAsync(total.data(), &start, sizeof start, cudaMemcpyHostToDevice, first);
  for (int amount = 10; amount <= 20; amount += 10) queue_addition(total.data(), amount, first);
  ASSERT_EQ(end_capture_and_replay(1), cudaSuccess);
  start = 500;
  cudaStreamSynchronize(first);
  EXPECT_EQ(total.download()[0], 530);
}

TEST_F(Streams, BranchesOfAGraphRunNewestFirst) {
  begin_capture();
  note(first, 'a');
  follow(second, first);
  note(first, 'b');
  note(second, 'c');
  follow(first, second);
  note(first, 'd');
  ASSERT_EQ(end_capture_and_replay(1), cudaSuccess);
  cudaStreamSynchronize(first);
  EXPECT_EQ(log, "acbd");
}

TEST_F(Streams, ABranchMustBeJoined) {
  begin_capture();
  follow(second, first);
  note(second, 'a');
  EXPECT_EQ(end_capture_and_replay(1), cudaErrorStreamCaptureUnjoined);
}

TEST_F(Streams, WaitingOrAllocatingBreaksACapture) {
  const DeviceArray<int> held(1);
  void* memory = nullptr;
  const std::function<cudaError_t()> mistakes[] = {
      [&] { return cudaStreamSynchronize(first); },
      [&] { return cudaStreamQuery(first); },
      [] { return cudaDeviceSynchronize(); },
      [&] { return cudaMalloc(&memory, 1); },
      [&] { return cudaFree(held.data()); },
      [&] { return follow(first, second); },
      [&] { return cudaEventRecord(event, first), cudaEventSynchronize(event); },
  };
  for (const auto& mistake : mistakes) {
    begin_capture();
    EXPECT_NE(mistake(), cudaSuccess);
    EXPECT_EQ(note(first, 'a'), cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(end_capture_and_replay(1), cudaErrorStreamCaptureInvalidated);
  }
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
            cudaErrorStreamCaptureUnsupported);
  cudaDeviceSynchronize();
  EXPECT_EQ(log, "");
}

TEST(Memory, RunsOutAtTheMachinesSize) {
  const ScopedMachine scope{{.memory_bytes = 1000}};
  {
    const DeviceArray<char> most(600);
    EXPECT_THROW(DeviceArray<char>(401), covey::ResourceError);
    const DeviceArray<char> rest(400);
    EXPECT_EQ(rest.download(), std::vector<char>(400, '\xff'));
  }
  EXPECT_EQ(counters().peak_bytes, 1000);
  EXPECT_EQ(counters().live_bytes, 0);
}

TEST(Memory, TheChosenAllocationFails) {
  const ScopedMachine scope{{}};
  fail_allocation(2);
  EXPECT_NO_THROW(DeviceArray<int>(1));
  EXPECT_THROW(DeviceArray<int>(1), covey::ResourceError);
  EXPECT_NO_THROW(DeviceArray<int>(1));
}

TEST(Devices, WithNoneTheCountIsLeftUnwritten) {
  const ScopedMachine scope{{.devices = 0}};
  int count = -7;
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorNoDevice);
  EXPECT_EQ(count, -7);
  EXPECT_EQ(cudaGetLastError(), cudaErrorNoDevice);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(Launch, KeepsToTheLimitsOfACard) {
  const ScopedMachine scope{{.shared_bytes = 64 * 1024}};
  EXPECT_EQ(order_of_threads(1, 1024, std::size_t{64} * 1024).size(), 1024);
  EXPECT_THROW(order_of_threads(1, 1, std::size_t{64} * 1024 + 1), covey::ResourceError);
  EXPECT_THROW(order_of_threads(1, 1025), covey::ResourceError);
  EXPECT_THROW(order_of_threads(0, 32), covey::ResourceError);

  void (*const kernel)() = [] {};
  const auto start = [&](const cudaLaunchConfig_t& config) {
    cudaLaunchKernelEx(&config, kernel);
    return cudaGetLastError();
  };
  EXPECT_EQ(start({{1, 65536}, 1}), cudaErrorInvalidConfiguration);
  EXPECT_EQ(start({1, 1, std::size_t{48} * 1024}), cudaSuccess);
  EXPECT_EQ(start({1, 1, std::size_t{48} * 1024 + 1}), cudaErrorInvalidValue);  // no opt-in
}

TEST(Launch, RunsInTheMachinesOrder) {
  const auto order_on = [](const Machine& emulated) {
    const ScopedMachine scope{emulated};
    return order_of_threads(3, 70);
  };
  std::vector<int> forward(std::size_t{3} * 70);
  std::iota(forward.begin(), forward.end(), 0);
  EXPECT_EQ(order_on({.order = Order::forward}), forward);
  EXPECT_EQ(order_on({.order = Order::reversed}), std::vector(forward.rbegin(), forward.rend()));
  const std::vector<int> shuffled = order_on({.seed = 5});
  EXPECT_TRUE(std::ranges::is_permutation(shuffled, forward));
  EXPECT_EQ(order_on({.seed = 5}), shuffled);
  EXPECT_NE(order_on({.seed = 6}), shuffled);
}

TEST(AsyncCopy, ArrivesWhenTheMachineSays) {
  for (const auto& [delivery, seen] :
       {std::pair{Delivery::at_wait, -1}, std::pair{Delivery::at_issue, 7}}) {
    const ScopedMachine scope{{.delivery = delivery}};
    EXPECT_EQ(peek_at_async_copy(), seen);
  }
}

TEST(AsyncCopyDeathTest, NeedsAmpere) {
  const ScopedMachine scope{{.compute_capability = 75}};
  EXPECT_DEATH(peek_at_async_copy(), "cp.async needs compute capability 8.0");
}

}  // namespace
}  // namespace simt
