#include "host/methods/eigenpairs.hpp"

// Otherwise the order of a product's sums would follow the processor's caches.
#define EIGEN_NO_CPUID
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>

#include "kernels/steps/random.hpp"

namespace covey {
namespace {

using Dense = Eigen::MatrixXd;
using Solver = Eigen::SelfAdjointEigenSolver<Dense>;

/// Each column of `vectors` holds one coordinate of all of them.
Dense times(std::span<const MatrixEntry> upper, const Dense& vectors) {
  Dense product = Dense::Zero(vectors.rows(), vectors.cols());
  for (const auto& [row, column, value] : upper) {
    product.col(row) += value * vectors.col(column);
    if (row != column) product.col(column) += value * vectors.col(row);
  }
  return product;
}

/// Orthonormal rows that nearly span the leading eigenvectors, by subspace iteration.
Dense leading_subspace(std::span<const MatrixEntry> upper, std::int64_t size, std::int64_t width) {
  constexpr int rounds = 8;
  constexpr int products_a_round = 8;
  Dense basis(width, size);
  const Random random{0, Purpose::ensemble};
  for (std::int64_t i = 0; i < basis.size(); ++i) basis(i) = random.uniform(0, 0, i) - 0.5;
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < products_a_round; ++i) basis = times(upper, basis);
    const Eigen::HouseholderQR<Dense> factors{basis.transpose()};
    Dense columns = Dense::Identity(size, width);
    columns.applyOnTheLeft(factors.householderQ());
    basis = columns.transpose();
  }
  return basis;
}

}  // namespace

Eigenpairs leading_eigenpairs(std::span<const MatrixEntry> upper, std::int64_t size,
                              std::int64_t count) {
  const std::int64_t width = count + count / 2 + 16;
  const Dense basis = size > std::max<std::int64_t>(4 * width, 512)
                          ? leading_subspace(upper, size, width)
                          : Dense{Dense::Identity(size, size)};
  const Dense columns = basis.transpose();
  const Solver solver{Dense{times(upper, basis) * columns}};
  const Dense vectors = columns * solver.eigenvectors();
  Eigenpairs pairs{std::vector<double>(count), std::vector<double>(size * count)};
  for (std::int64_t j = 0, from = basis.rows() - 1; j < count; ++j, --from) {
    pairs.values[j] = solver.eigenvalues()(from);
    for (std::int64_t i = 0; i < size; ++i) pairs.vectors[i * count + j] = vectors(i, from);
  }
  return pairs;
}

void turn_to_principal_axes(std::span<double> points, std::int64_t d) {
  const std::int64_t n = std::ssize(points) / d;
  Eigen::Map<Dense> given{points.data(), d, n};
  const Dense centred = given.colwise() - Eigen::VectorXd{given.rowwise().mean()};
  const Solver solver{Dense{centred * Dense{centred.transpose()}}};
  given = Dense{Dense{solver.eigenvectors().transpose()} * Dense{given}};
}

}  // namespace covey
