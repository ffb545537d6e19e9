#include "kernels/cuda/path_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <span>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "kernels/cuda/tensor_screen.hpp"
#include "kernels/cuda/trial.hpp"
#include "kernels/steps/random.hpp"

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
          .screen = Screen::warp_tensor};
}

/// The same for wgmma, with enough centres to go round the stages of shared memory.
Path warpgroup_path(std::int64_t d) {
  Path path = tensor_path(d);
  path.name = "wgmma" + path.name.substr(path.name.find(','));
  path.shape.k = 200;
  path.screen = Screen::warpgroup_tensor;
  return path;
}

std::vector<Path> paths_of(const Device& device) {
  std::vector<Path> paths{
      {"float32 screen, narrow rows", {2, 11, 3}},
      {"float32 screen, wide rows", {2, 19, 37}},
      {"float32 screen, many centres", {1, 250, 17}},
      {"float32 screen, float64 rows", {1, 19, 13}, Job::assign, Screen::float32, DType::float64},
      {"float32 screen, float16 rows", {1, 19, 13}, Job::assign, Screen::float32, DType::float16},
      {"float32 screen, bfloat16 rows", {1, 9, 37}, Job::assign, Screen::float32, DType::bfloat16},
      {"float32 screen, uint8 rows", {1, 11, 3}, Job::assign, Screen::float32, DType::uint8},
      {"graph replay", {2, 11, 3}, Job::replay},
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
    if (!TensorScreen::is_possible(device, path.shape)) continue;
    paths.push_back(path);
    if (TensorScreen::suits_warpgroups(device, path.shape))
      paths.push_back(warpgroup_path(path.shape.d));
  }
  const Path replayed{"tensor cores, float16 rows in a graph",
                      {2, 19, 21},
                      Job::replay,
                      Screen::tensor,
                      DType::float16};
  if (TensorScreen::is_possible(device, replayed.shape)) paths.push_back(replayed);
  return paths;
}

/// A value of that type near `value`, which must be 1 or more.
void append_as(DType dtype, double value, std::vector<std::byte>& bytes) {
  const auto append = [&](auto stored) {
    const auto added = std::as_bytes(std::span{&stored, 1});
    bytes.insert(bytes.end(), added.begin(), added.end());
  };
  const auto upper_bits = [](double number, int dropped) {
    return static_cast<std::uint16_t>(same_bits<std::uint32_t>(static_cast<float>(number)) >>
                                      dropped);
  };
  if (dtype == DType::float64) append(value);
  if (dtype == DType::float32) append(static_cast<float>(value));
  if (dtype == DType::float16) append(upper_bits(std::min(value, 65504.0) * 0x1p-112, 13));
  if (dtype == DType::bfloat16) append(upper_bits(value, 16));
  if (dtype == DType::uint8) append(static_cast<std::uint8_t>(std::min(value, 255.0)));
}

/// Rows lie between two centres, at every distance from the boundary down to the last bit, so that
/// each stage of a screen decides some and too small a bound mislabels others.
PathCheck check_path(int gpu_index, const Path& path) {
  constexpr std::int64_t n = 131;
  const auto [sets, k, d] = path.shape;
  const Random random{.seed = 1, .purpose = Purpose::generate};
  const double spread = size_of(path.dtype) < 4 ? 100 : 1;
  std::vector<double> centers(path.shape.values());
  for (std::int64_t i = 0; i < path.shape.values(); ++i) {
    centers[i] = round_to(path.job == Job::soft ? path.dtype : DType::float64,
                          100 + spread * random.uniform(0, 0, i));
  }
  Trial trial{.job = path.job, .shape = path.shape, .centers = {centers, centers, centers}};
  // The centres creep, so that bounds skip some rows, and then change places.
  for (std::int64_t f = 0; f < d; ++f) trial.centers[1][f] += 0x1p-12;
  std::ranges::rotate(trial.centers[2], trial.centers[2].begin() + d);

  std::vector<double> doubles;
  for (std::int64_t row = 0; row < n; ++row) {
    const int closeness = row < n / 2 ? static_cast<int>(row % 29) : static_cast<int>(row % 3);
    const double share = 0.5 + std::ldexp(row % 2 == 0 ? 0.5 : -0.5, -closeness);
    for (std::int64_t f = 0; f < d; ++f) {
      doubles.push_back(
          std::lerp(centers[row % k * d + f], centers[(7 * row + 1) % k * d + f], share));
    }
  }
  // Out of float16's range.
  doubles.back() = 1e9;
  std::vector<std::byte> stored;
  for (const double value : doubles) append_as(path.dtype, value, stored);
  trial.rows = rows_of({stored.data(), path.dtype, n, d});

  std::string detail =
      difference_from_reference(*make_backend({.gpu_index = gpu_index}, path.screen), trial);
  return {fmt::format("cuda:{}", gpu_index), path.name, detail.empty(), std::move(detail)};
}

PathCheck check_once(int gpu_index, const Path& path) {
  static std::mutex mutex;
  static std::map<std::pair<int, std::string>, PathCheck> done;
  const std::pair key{gpu_index, path.name};
  const std::scoped_lock lock{mutex};
  if (!done.contains(key)) done.emplace(key, check_path(gpu_index, path));
  return done.at(key);
}

}  // namespace

PathCheck check_tensor_path_once(int gpu_index, std::int64_t d) {
  return check_once(gpu_index, tensor_path(d));
}

PathCheck check_warpgroup_path_once(int gpu_index, std::int64_t d) {
  return check_once(gpu_index, warpgroup_path(d));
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
