// Stands in for the CUDA back end in a build without nvcc.
#include <stdexcept>

#include "kernels/cuda/cuda_backend.hpp"

namespace covey {

GpuSearch find_gpus() {
  return {.why_none = "this build has no CUDA kernels, since nvcc was not found when it was made"};
}

bool is_usable_gpu(int /*index*/) {
  return false;
}

bool is_on_gpu(const void* /*memory*/, int /*index*/) {
  return false;
}

CardProperties card_properties(int /*index*/) {
  return {};
}

std::unique_ptr<Backend> make_cuda_backend(const BackendOptions& /*options*/,
                                           std::int64_t /*expected_k*/) {
  throw std::logic_error{"a CUDA back end was asked for in a build without one"};
}

std::vector<PathCheck> check_gpu(int /*index*/) {
  return {};
}

}  // namespace covey
