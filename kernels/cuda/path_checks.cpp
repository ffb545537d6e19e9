#include "kernels/cuda/path_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "kernels/cuda/tensor_screen.hpp"
#include "kernels/cuda/trial.hpp"

namespace covey {
namespace cuda {
namespace {

struct Path {
  std::string name;
  Shape shape;
  Job job = Job::assign;
  Screen screen = Screen::float32;
  DType dtype = DType::float32;
};

/// The smallest shape that fills every operand of the kernels that serve `d` features.
Path tensor_path(std::int64_t d) {
  constexpr int widest = max_resident_steps * step_features;
  const int features = std::min(half_steps(d), max_resident_steps + streamed_steps) * step_features;
  return {.name = features <= widest ? fmt::format("tensor cores, up to {} features", features)
                                     : fmt::format("tensor cores, over {} features", widest),
          .shape = {1, features <= widest ? 67 : 131, features - 1},
          .screen = Screen::tensor};
}

std::vector<Path> paths_of(const Device& device) {
  std::vector<Path> paths{
      {"float32 screen, narrow rows", {2, 11, 3}},
      {"float32 screen, wide rows", {2, 19, 37}},
      {"float32 screen, many centres", {1, 250, 17}},
      {"float32 screen, float64 rows", {1, 19, 13}, Job::assign, Screen::float32, DType::float64},
      {"seeding, narrow rows", {2, 5, 3}, Job::seed},
      {"seeding, wide rows", {2, 9, 37}, Job::seed},
      {"seeding, many candidates", {1, 25, 130}, Job::seed},
      {"distance matrix", {1, 19, 37}, Job::pairwise},
      {"memberships", {2, 5, 7}, Job::soft},
      {"memberships, float64 rows", {1, 35, 33}, Job::soft, Screen::float32, DType::float64},
      {"memberships, by products", {1, 66, 67}, Job::soft},
  };
  for (int steps = 1; steps <= 2 * max_resident_steps; steps *= 2) {
    const Path path = tensor_path(std::int64_t{steps} * step_features);
    if (TensorScreen::is_possible(device, path.shape)) paths.push_back(path);
  }
  return paths;
}

/// Rows lie between two centres, at every distance from the boundary down to the last bit, so that
/// each stage of a screen decides some and too small a bound mislabels others.
PathCheck check_path(int gpu_index, const Path& path) {
  constexpr std::int64_t n = 131;
  const auto [sets, k, d] = path.shape;
  const Random random{.seed = 1, .purpose = Purpose::generate};
  std::vector<double> centers(path.shape.values());
  for (std::int64_t i = 0; i < path.shape.values(); ++i) {
    centers[i] = round_to(path.job == Job::soft ? path.dtype : DType::float64,
                          100 + random.uniform(0, 0, i));
  }
  Trial trial{.job = path.job, .shape = path.shape, .centers = {centers, centers}};
  std::ranges::rotate(trial.centers[1], trial.centers[1].begin() + d);

  std::vector<double> doubles;
  for (std::int64_t row = 0; row < n; ++row) {
    const double share = 0.5 + std::ldexp(row % 2 == 0 ? 0.5 : -0.5, -static_cast<int>(row % 29));
    for (std::int64_t f = 0; f < d; ++f) {
      doubles.push_back(
          std::lerp(centers[row % k * d + f], centers[(7 * row + 1) % k * d + f], share));
    }
  }
  // Out of float16's range.
  doubles.back() = 1e9;
  const std::vector<float> floats(doubles.begin(), doubles.end());
  trial.rows = {.data = doubles.data(), .dtype = path.dtype, .n = n, .d = d, .row_stride = d};
  if (path.dtype == DType::float32) trial.rows.data = floats.data();

  std::string detail =
      difference_from_reference(*make_backend({.gpu_index = gpu_index}, path.screen), trial);
  return {fmt::format("cuda:{}", gpu_index), path.name, detail.empty(), std::move(detail)};
}

}  // namespace

PathCheck check_tensor_path_once(int gpu_index, std::int64_t d) {
  static std::mutex mutex;
  static std::map<std::pair<int, std::string>, PathCheck> done;
  const Path path = tensor_path(d);
  const std::pair key{gpu_index, path.name};
  const std::scoped_lock lock{mutex};
  if (!done.contains(key)) done.emplace(key, check_path(gpu_index, path));
  return done.at(key);
}

}  // namespace cuda

std::vector<PathCheck> check_gpu(int index) {
  std::vector<PathCheck> checks;
  std::string running = "opening the GPU";
  try {
    for (const cuda::Path& path : cuda::paths_of(cuda::Device{{.gpu_index = index}})) {
      running = path.name;
      checks.push_back(cuda::check_path(index, path));
    }
  } catch (const ResourceError& error) {
    // After a fault in a kernel the card refuses all further work from this process.
    checks.push_back({fmt::format("cuda:{}", index), running, false, error.problem().cause});
  }
  return checks;
}

}  // namespace covey
