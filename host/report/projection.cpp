#include "host/report/projection.hpp"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/engine/scaling.hpp"

namespace covey {
namespace {

/// In [0, 1), and evenly spread over any run of indices.
double golden_fraction(std::int64_t index) {
  return std::fmod(static_cast<double>(index + 1) * std::numbers::phi, 1);
}

/// The direction of the greatest variance, by power iteration. It is zero if there is none.
Eigen::VectorXd leading_direction(const Eigen::MatrixXd& sample) {
  constexpr int most_steps = 100;
  constexpr double settled = 1e-5;
  Eigen::VectorXd direction(sample.cols());
  for (Eigen::Index i = 0; i < direction.size(); ++i) direction[i] = golden_fraction(i) - 0.5;
  for (int step = 0; step < most_steps; ++step) {
    const Eigen::VectorXd before = direction;
    direction = (sample.transpose() * (sample * before)).normalized();
    if ((direction - before).norm() < settled) break;
  }
  return direction;
}

}  // namespace

std::int64_t spread_row(std::int64_t index, std::int64_t count, std::int64_t rows) {
  const std::int64_t first = index * rows / count;
  const std::int64_t choices = (index + 1) * rows / count - first;
  return first + static_cast<std::int64_t>(golden_fraction(index) * static_cast<double>(choices));
}

Projection::Projection(const Clustering& fit, const Threads& threads)
    : fit_(fit),
      rows_(fit.data.matrix, fit.data.weights, fit.model.scaling, fit.model.metric, threads),
      own_centers_(unscale(fit.model.centers, fit.model.scaling)) {
  const std::vector<std::string>& names = fit.data.features;
  const std::vector<std::int64_t> categorical = fit.data.schema.categorical();
  const bool is_normalised = rows_.is_angular() || fit.model.scaling.kind == Scale::unit;
  if (names.size() <= 2 && categorical.empty() && !is_normalised) {
    titles_ = {names[0], names.size() == 2 ? names[1] : "cluster"};
    return;
  }
  for (std::int64_t f = 0; f < std::ssize(names); ++f) {
    if (!std::ranges::binary_search(categorical, f)) {
      coordinates_.push_back({f});
      continue;
    }
    const std::int64_t levels = std::ssize(fit.data.schema.columns[f].levels);
    for (std::int64_t level = 0; level < std::min(levels, most_levels_drawn); ++level) {
      coordinates_.push_back({f, level});
    }
  }
  find_components();
  origin_ = project([](std::int64_t /*feature*/) { return 0.0; });
}

void Projection::find_components() {
  constexpr std::int64_t sample_cells = 1 << 22;
  const Rows& rows = rows_.rows();
  const std::int64_t width = std::ssize(coordinates_);
  const std::int64_t count =
      std::min(rows.n, std::clamp<std::int64_t>(sample_cells / width, 16, 50'000));
  Eigen::MatrixXd sample(count, width);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t row = spread_row(i, count, rows.n);
    for (std::int64_t j = 0; j < width; ++j) {
      sample(i, j) = coordinates_[j].at(rows.at(row, coordinates_[j].feature));
    }
  }
  for (std::int64_t j = 0; j < width; ++j) {
    coordinates_[j].mean = sample.col(j).mean();
    sample.col(j).array() -= coordinates_[j].mean;
  }
  // Power iteration takes fourth powers, which must neither overflow nor vanish.
  if (const double largest = sample.cwiseAbs().maxCoeff(); largest > 0) sample /= largest;
  const double total = sample.squaredNorm();
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Eigen::VectorXd direction = leading_direction(sample);
    const Eigen::VectorXd along = sample * direction;
    sample.noalias() -= along * direction.transpose();
    // What is left after one component may be rounding alone, in that same direction.
    const double share = total > 0 ? along.squaredNorm() / total : 0;
    for (std::int64_t j = 0; j < width && share > 1e-24; ++j) {
      coordinates_[j].loading[axis] = direction[j];
    }
    titles_[axis] =
        fmt::format("principal component {} ({:.1f}% of the variance)", axis + 1, 100 * share);
  }
}

template <class Values>
Point Projection::project(Values value_of) const {
  Point point{};
  for (const Coordinate& coordinate : coordinates_) {
    const double value = coordinate.at(value_of(coordinate.feature)) - coordinate.mean;
    point = {point[0] + value * coordinate.loading[0], point[1] + value * coordinate.loading[1]};
  }
  return point;
}

Point Projection::of_row(std::int64_t row) const {
  if (!coordinates_.empty() && rows_.rows().is_sparse()) {
    Point point = origin_;
    rows_.rows().for_stored(row, [&](std::int64_t f, double value) {
      const Point& loading = coordinates_[f].loading;
      point = {point[0] + value * loading[0], point[1] + value * loading[1]};
    });
    return point;
  }
  if (!coordinates_.empty())
    return project([&](std::int64_t f) { return rows_.rows().at(row, f); });
  const MatrixView& own = fit_.data.matrix;
  return {own(row, 0),
          own.cols == 2 ? own(row, 1) : fit_.labels[row] + (golden_fraction(row) - 0.5) / 2};
}

Point Projection::of_center(std::int64_t cluster) const {
  if (!coordinates_.empty()) {
    return project([&](std::int64_t f) { return fit_.model.centers(cluster, f); });
  }
  return {own_centers_(cluster, 0),
          own_centers_.cols() == 2 ? own_centers_(cluster, 1) : static_cast<double>(cluster)};
}

}  // namespace covey
