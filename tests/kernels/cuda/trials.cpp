#include "tests/kernels/cuda/trials.hpp"

#include <array>
#include <cmath>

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
  for (const double share : {0.0, 0.01, 0.5}) {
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

}  // namespace covey::testing
