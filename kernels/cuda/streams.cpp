#include "kernels/cuda/streams.hpp"

#include "kernels/cuda/launch.cuh"

namespace covey::cuda {

SharedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return {stream, [](cudaStream_t old) {
            // The caller's rows may go once this returns, and a pool shrinks only at a wait.
            cudaStreamSynchronize(old);
            cudaStreamDestroy(old);
          }};
}

void follow(cudaStream_t stream, cudaStream_t leader) {
  constexpr const char* what = "ordering two streams";
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), what);
  const std::shared_ptr<void> owner{event, cudaEventDestroy};
  check(cudaEventRecord(event, leader), what);
  check(cudaStreamWaitEvent(stream, event), what);
}

}  // namespace covey::cuda
