#include "tests/kernels/cuda/trials.hpp"

#include <array>
#include <cmath>

#include "host/methods/kmeans.hpp"
#include "kernels/cuda/trial.hpp"

namespace covey::testing {
namespace {

std::string difference(const MatrixView& rows, std::span<const double> weights, cuda::Trial trial,
                       cuda::Screen screen) {
  const PreparedRows data{rows, weights, {}, Metric::sqeuclidean, Threads{1}};
  trial.rows = data.rows();
  trial.weight_sizes = data.weight_sizes();
  return cuda::difference_from_reference(*cuda::make_backend({}, screen), trial);
}

}  // namespace

Result fit_by(cuda::Screen screen, const MatrixView& rows, const KMeans& method,
              const Compute& compute) {
  const PreparedRows data{rows, {}, {}, Metric::sqeuclidean, Threads{1}};
  Engine engine{cuda::make_backend({}, screen), data, compute};
  return fit_method(engine, method, {});
}

std::vector<Case> tensor_cases() {
  constexpr std::array shapes{Shape{1, 2, 9},   Shape{3, 17, 16},   Shape{1, 130, 17},
                              Shape{2, 65, 33}, Shape{1, 33, 127},  Shape{1, 19, 129},
                              Shape{1, 1, 20},  Shape{1, 129, 257}, Shape{1, 200, 12},
                              Shape{2, 49, 31}, Shape{1, 63, 64}};
  std::vector<Case> all;
  for (std::uint64_t seed = 0; seed < 2L * kinds; ++seed) {
    const Shape shape = shapes.at(seed % shapes.size());
    const std::int64_t n = shape.d > 100 ? 70 : 257 + seeded_below(seed, 0, 60);
    const DType dtype = seed < kinds ? DType::float32 : DType::float64;
    all.push_back(
        {{static_cast<Kind>(seed % kinds), dtype, n, shape.d, seed}, shape, seed % 4 == 1});
  }
  return all;
}

std::string difference_as_centers_move(const MatrixView& rows, std::span<const double> weights,
                                       const Shape& shape, cuda::Screen screen) {
  const std::vector<double> start = random_rows(rows, shape.centers(), 0);
  const std::vector<double> goal = random_rows(rows, shape.centers(), 1);
  cuda::Trial trial{.shape = shape};
  for (const double share : {0.0, 0.01, 0.03, 0.5}) {
    std::vector<double>& centers = trial.centers.emplace_back();
    for (std::size_t i = 0; i < start.size(); ++i) {
      centers.push_back(std::lerp(start[i], goal[i], share));
    }
  }
  return difference(rows, weights, trial, screen);
}

void expect_same_as_reference(const Case& c, cuda::Screen screen) {
  const std::vector<double> weights = c.weighted ? c.sample.weights() : std::vector<double>{};
  EXPECT_EQ(difference_as_centers_move(c.sample.rows(), weights, c.shape, screen), "")
      << c.sample.describe();
}

void expect_exact_beside_boundaries(std::int64_t d, double offset, cuda::Screen screen) {
  // Features of one size round alike. The rows at the offset hold the frame's origin there.
  constexpr std::int64_t k = 6;
  const auto level = [](std::int64_t center) { return 1 + 0.1003 * static_cast<double>(center); };
  const Matrix centers =
      matrix_of(DType::float64, k, d, [&](auto center, auto) { return offset + level(center); });
  const Matrix rows = matrix_of(DType::float64, 250, d, [&](std::int64_t row, std::int64_t) {
    if (row < 130) return offset;
    const double nudge = (row % 2 == 0 ? 0.5 : -0.5) * std::exp2((130.0 - row) / 4);
    return offset + std::lerp(level(row % (k - 1)), level(row % (k - 1) + 1), 0.5 + nudge);
  });
  EXPECT_EQ(difference(rows, {}, {.shape = {1, k, d}, .centers = {values_of(centers)}}, screen), "")
      << d << " features at " << offset;
}

void expect_exact_as_a_boundary_sweeps(double offset) {
  constexpr std::int64_t d = 9;
  const Matrix rows = matrix_of(DType::float64, 600, d, [&](std::int64_t row, auto) {
    // Most are far enough from the boundary to keep the bounds in use.
    return offset + (row % 2 == 0 ? 1e-4 * static_cast<double>(row) : row % 4 == 1 ? -0.8 : 0.8);
  });
  cuda::Trial trial{.job = cuda::Job::replay, .shape = {1, 2, d}};
  for (const double shift : {0.0, 0.001, 0.002, 0.003, 0.01, 0.02, 0.02, 0.04, 0.0}) {
    trial.centers.push_back(values_of(matrix_of(
        DType::float64, 2, d, [&](auto center, auto) { return offset + shift + 2 * center - 1; })));
  }
  EXPECT_EQ(difference(rows, {}, trial, cuda::Screen::tensor), "") << offset;
}

}  // namespace covey::testing
