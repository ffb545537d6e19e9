#include "host/methods/fuzziness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "covey/error.hpp"
#include "host/methods/sampling.hpp"
#include "kernels/steps/row_steps.hpp"

namespace covey {
namespace {

using Vector = std::vector<double>;

/// Four sums, so that one addition need not wait for the last.
double dot(const double* a, const double* b, std::int64_t d) {
  double sums[4] = {};
  std::int64_t f = 0;
  for (; f + 4 <= d; f += 4) {
    for (int i = 0; i < 4; ++i) sums[i] += a[f + i] * b[f + i];
  }
  for (; f < d; ++f) sums[0] += a[f] * b[f];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Rows that stand for all of them, as unit vectors from their mean.
struct Directions {
  Array<double> values;
  /// They add up to 1. A row on the mean has none.
  Vector weights;
  std::int64_t d = 0;
  double radius = 0;
  bool is_sample = false;

  /// Returns the mean of (z.v)^2, and replaces v by the mean of (z.v) z, over every `stride`th row.
  double project(Vector& v, std::int64_t first, std::int64_t stride) const {
    Vector next(d);
    double squares = 0;
    double total = 0;
    for (std::int64_t i = first; i < std::ssize(weights); i += stride) {
      const double* z = &values[i * d];
      const double along = dot(z, v.data(), d);
      total += weights[i];
      squares += weights[i] * along * along;
      for (std::int64_t f = 0; f < d; ++f) next[f] += weights[i] * along * z[f];
    }
    const double length = std::sqrt(dot(next.data(), next.data(), d));
    for (std::int64_t f = 0; f < d && length > 0; ++f) v[f] = next[f] / length;
    return total > 0 ? squares / total : 1;
  }
};

Directions directions_of(Engine& engine) {
  const Rows& rows = engine.data().rows();
  const std::int64_t d = rows.d;
  const std::int64_t count = std::min(rows.n, std::clamp<std::int64_t>((1 << 20) / d, 64, 2048));
  Directions found{.weights = Vector(count, 1), .d = d, .is_sample = count < rows.n};
  std::vector<std::int64_t> chosen(count);
  std::iota(chosen.begin(), chosen.end(), 0);
  if (found.is_sample) chosen = WeightedDraws{rows}.draw(count, {0, Purpose::sample}, 0);
  for (std::int64_t i = 0; i < count && !found.is_sample; ++i) found.weights[i] = rows.weight(i);
  const double total = std::accumulate(found.weights.begin(), found.weights.end(), 0.0);

  const auto numbers = engine.upload(chosen);
  const auto values = engine.allocate<double>(count * d);
  engine.for_each({steps::GatherRows{engine.rows(), numbers.data(), count, values.data()}});
  found.values = engine.on_host(values);

  Vector gaps(count);
  for (std::int64_t i = 0; i < count; ++i) {
    gaps[i] = squared_distance(&found.values[i * d], &found.values[(i + count / 2) % count * d], d);
  }
  std::ranges::nth_element(gaps, gaps.begin() + count / 2);
  found.radius = std::sqrt(gaps[count / 2] / 2);

  Vector mean(d);
  for (std::int64_t i = 0; i < count; ++i) {
    found.weights[i] /= total;
    for (std::int64_t f = 0; f < d; ++f) mean[f] += found.weights[i] * found.values[i * d + f];
  }
  for (std::int64_t i = 0; i < count; ++i) {
    double* z = &found.values[i * d];
    for (std::int64_t f = 0; f < d; ++f) z[f] -= mean[f];
    const double squares = dot(z, z, d);
    if (squares == 0) found.weights[i] = 0;
    const double inverse = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (std::int64_t f = 0; f < d; ++f) z[f] *= inverse;
  }
  return found;
}

/// The largest eigenvalue of mean(z z^T), by power iteration; once it passes 1/2, no more matters.
double leading_eigenvalue(const Directions& directions) {
  const Random random{1, Purpose::sample};
  Vector v(directions.d);
  for (std::int64_t f = 0; f < directions.d; ++f) v[f] = random.uniform(0, 0, f) - 0.5;
  // A sample's own leading direction flatters it, so that is measured on rows that did not pick it.
  const std::int64_t stride = directions.is_sample ? 2 : 1;
  directions.project(v, 0, stride);
  double value = 0;
  for (int iteration = 0; iteration < 100 && value < 0.5; ++iteration) {
    const double last = std::exchange(value, directions.project(v, 0, stride));
    if (value - last < 1e-3 * value && iteration >= 8) break;
  }
  return directions.is_sample ? directions.project(v, 1, stride) : value;
}

}  // namespace

void check_fuzziness(std::string_view option, double m, double most) {
  if (m == 0 || (m > 1 && m <= most)) return;
  throw ConfigError{{.place = std::string{option},
                     .cause = fmt::format("{} is out of range", m),
                     .remedy = fmt::format("give a number above 1 and at most {}", most)}};
}

CollapseRisk::CollapseRisk(Engine& engine)
    : rows_(static_cast<double>(engine.rows().n)), dims_(static_cast<double>(engine.rows().d)) {
  const Directions directions = directions_of(engine);
  radius_ = directions.radius;
  // The eigenvalues add up to 1.
  const double leading = std::max(leading_eigenvalue(directions), 1 / dims_);
  critical_m_ = leading < 0.5 ? 1 / (1 - 2 * leading) : std::numeric_limits<double>::infinity();
}

double CollapseRisk::fuzziness(FuzzinessRule rule) const {
  if (rule == FuzzinessRule::automatic) return std::min(2.0, 1 + (critical_m_ - 1) / 2);
  // Schwämmle and Jensen, 2010.
  const double m = 1 + (1418 / rows_ + 22.05) / (dims_ * dims_) +
                   (12.33 / rows_ + 0.243) * std::pow(dims_, -0.0406 * std::log(rows_) - 0.1134);
  return std::min(m, max_fuzziness);
}

bool CollapseRisk::has_twins(const Matrix& centers) const {
  const double limit = 1e-6 * radius_ * radius_;
  for (std::int64_t a = 0; a < centers.rows(); ++a) {
    for (std::int64_t b = 0; b < a; ++b) {
      double squares = 0;
      for (std::int64_t f = 0; f < centers.cols() && squares < limit; ++f) {
        squares += (centers(a, f) - centers(b, f)) * (centers(a, f) - centers(b, f));
      }
      if (squares < limit) return true;
    }
  }
  return false;
}

void CollapseRisk::warn(Result& result, std::string_view flag) const {
  const auto k = static_cast<double>(result.centers.rows());
  const double m = result.model.fuzziness;
  if (k == 1 || result.objective == 0) return;
  const bool flat = (k * result.partition_coefficient.value_or(1) - 1) / (k - 1) < 0.01;
  const bool collapsed = flat || has_twins(result.model.centers);
  if (!collapsed && m < critical_m_) return;
  const double smaller = std::min(fuzziness(FuzzinessRule::automatic), 1 + (m - 1) / 2);
  const std::string cause =
      collapsed ? fmt::format("at fuzziness {:.4g} the fit has collapsed: {}", m,
                              flat ? "all memberships are nearly equal" : "some centres coincide")
                : fmt::format(
                      "from fuzziness {:.4g} on, the centres of these rows can collapse "
                      "onto their mean",
                      critical_m_);
  result.warnings.push_back(
      fmt::format("{}; try {} {:.6g}, or fewer features", cause, flag, smaller));
}

}  // namespace covey
