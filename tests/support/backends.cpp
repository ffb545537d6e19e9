#include "tests/support/backends.hpp"

#include <oneapi/tbb/global_control.h>

#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/reference/reference_backend.hpp"

namespace covey::testing {
namespace {

/// Lets tests ask for more threads than the machine has cores.
class ManyThreads : public ::testing::Environment {
  tbb::global_control limit_{tbb::global_control::max_allowed_parallelism, 7};
};

const ::testing::Environment* const many_threads =
    ::testing::AddGlobalTestEnvironment(new ManyThreads);

}  // namespace

std::vector<std::string> cpu_backends() {
  std::vector<std::string> names = cpu_instruction_sets();
  for (std::string& name : names) name.insert(0, "cpu_");
  return names;
}

std::vector<std::string> fast_backends() {
  std::vector<std::string> names = cpu_backends();
  names.emplace_back("cuda");
  return names;
}

std::unique_ptr<Backend> make_backend(const std::string& name, const BackendOptions& options) {
  if (name == "reference") return make_reference_backend(options);
  if (name == "cuda") return make_cuda_backend(options);
  return make_cpu_backend(options, name == "cpu" ? "" : name.substr(4));
}

void OnBackend::SetUp() {
  if (GetParam() != "cuda") return;
  if (const GpuSearch search = find_gpus(); search.usable.empty()) GTEST_SKIP() << search.why_none;
}

Settings OnBackend::on_device(Settings settings) {
  settings.compute.device = GetParam();
  return settings;
}

std::string backend_name(const ::testing::TestParamInfo<std::string>& info) {
  return info.param;
}

Bench::Bench(const std::string& backend, const MatrixView& rows, std::span<const double> weights,
             const BackendOptions& options)
    : data(rows, weights, {}, Metric::sqeuclidean, Threads{1}),
      engine(make_backend(backend, options), data, {}) {}

}  // namespace covey::testing
