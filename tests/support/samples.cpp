#include "tests/support/samples.hpp"

#include <fmt/core.h>

#include <cmath>

#include "kernels/steps/random.hpp"

namespace covey::testing {

Matrix matrix_of(DType dtype, std::int64_t rows, std::int64_t cols,
                 const std::function<double(std::int64_t, std::int64_t)>& value) {
  Matrix matrix{dtype, rows, cols};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t col = 0; col < cols; ++col) matrix.set(row, col, value(row, col));
  }
  return matrix;
}

Matrix column(const std::vector<double>& values, DType dtype) {
  return matrix_of(dtype, std::ssize(values), 1, [&](auto row, auto) { return values[row]; });
}

std::vector<double> values_of(const MatrixView& matrix) {
  std::vector<double> values;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t col = 0; col < matrix.cols; ++col) values.push_back(matrix(row, col));
  }
  return values;
}

Matrix Sample::rows() const {
  const Random random{seed, Purpose::generate};
  const bool single = dtype == DType::float32;
  return matrix_of(dtype, n, d, [&](std::int64_t row, std::int64_t f) {
    const double noise = random.uniform(0, f, row) + random.uniform(1, f, row) - 1;
    const double blob = 3 * random.uniform(2, f, row % 7) + noise;
    const double point = std::floor(3 * random.uniform(3, f, row));
    switch (kind) {
      case Kind::blobs:
        return blob;
      case Kind::lattice:
        return point;
      case Kind::near_ties:
        return point + 1 + noise * (single ? 0x1p-20 : 0x1p-48);
      case Kind::offset:
        return blob + (single ? 1e6 : 1e9);
      case Kind::outlier:
        return row == n / 2 && f == d - 1 ? 1e30 : blob;
      case Kind::two_scales:
        return row % 2 == 0 ? blob * 1e-3 : blob * 1e3;
      case Kind::heavy_tail:
        return noise / std::pow(1e-4 + random.uniform(4, 0, row), 2);
      case Kind::tiny:
        return blob * (single ? 1e-36 : 1e-100);
      case Kind::huge:
        return blob * (single ? 5e37 : 1e100);
    }
    return blob;
  });
}

std::vector<double> Sample::weights() const {
  const Random random{seed, Purpose::generate};
  std::vector<double> weights(n);
  for (std::int64_t row = 0; row < n; ++row) {
    weights[row] = row % 11 == 5 ? 0 : std::exp(8 * random.uniform(5, 0, row) - 4);
  }
  return weights;
}

std::string Sample::describe() const {
  return fmt::format("kind {}, {} bytes, {} x {}, seed {}", static_cast<int>(kind), size_of(dtype),
                     n, d, seed);
}

std::int64_t seeded_below(std::uint64_t seed, std::int64_t index, std::int64_t count) {
  return pick_below(Random{seed, Purpose::generate}.bits(6, 0, index), count);
}

Matrix five_blobs() {
  constexpr double centers[5][2] = {{0, 0}, {10, 0}, {0, 10}, {10, 10}, {20, 5}};
  return matrix_of(DType::float64, 500, 2, [&](std::int64_t row, std::int64_t f) {
    Uniforms uniforms{{}, 0, f, row};
    double noise = -6;
    for (int i = 0; i < 12; ++i) noise += uniforms.next();
    return centers[row / 100][f] + noise;
  });
}

std::vector<double> random_rows(const MatrixView& rows, std::int64_t count, std::uint64_t seed) {
  std::vector<double> values;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t row = seeded_below(seed, i, rows.rows);
    for (std::int64_t f = 0; f < rows.cols; ++f) values.push_back(rows(row, f));
  }
  return values;
}

}  // namespace covey::testing
