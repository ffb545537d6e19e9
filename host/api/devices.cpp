#include "covey/devices.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/methods/kmeans.hpp"
#include "kernels/cpu/amx.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/reference/reference_backend.hpp"
#include "kernels/steps/random.hpp"

namespace covey {
namespace {

/// A short fit of points on a coarse lattice, which abounds in ties.
Result fit_lattice(std::unique_ptr<Backend> backend) {
  const Matrix rows{DType::float32, 1031, 19};
  const Random random{.seed = 1, .purpose = Purpose::generate};
  for (std::int64_t row = 0; row < rows.rows(); ++row) {
    for (std::int64_t f = 0; f < rows.cols(); ++f) {
      rows.set(row, f, static_cast<double>(1000 + pick_below(random.bits(0, f, row), 3)));
    }
  }
  const PreparedRows data{rows, {}, {}, Metric::sqeuclidean, Threads{1}};
  Engine engine{std::move(backend), data, {}};
  return fit_method(engine, {.k = 37, .n_init = 2, .max_iter = 4}, {});
}

}  // namespace

Devices find_devices() {
  GpuSearch search = find_gpus();
  return {.cpu_threads = Threads{}.count(),
          .cpu_instructions = cpu_instruction_sets().front(),
          .gpus = std::move(search.usable),
          .why_no_gpu = std::move(search.why_none)};
}

std::vector<PathCheck> check_devices() {
  std::vector<PathCheck> checks;
  const Result want = fit_lattice(make_reference_backend({}));
  for (const std::string& instructions : cpu_instruction_sets()) {
    const Result got = fit_lattice(make_cpu_backend({}, instructions));
    const bool passed = got.labels == want.labels && got.within == want.within;
    checks.push_back(
        {"cpu", instructions, passed,
         passed ? "" : fmt::format("objective {}, not {}", got.objective, want.objective)});
  }
  if (const cpu::TileState amx = cpu::tile_state(); amx != cpu::TileState::absent) {
    const bool passed = amx == cpu::TileState::passed;
    checks.push_back(
        {"cpu", "AMX", passed, passed ? "" : "its products differ, so it is not used"});
  }
  for (const Gpu& gpu : find_gpus().usable) {
    for (PathCheck& check : check_gpu(gpu.index)) checks.push_back(std::move(check));
  }
  return checks;
}

}  // namespace covey
