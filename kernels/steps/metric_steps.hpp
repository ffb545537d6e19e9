// Tiles of costs under the metrics that no primitive measures.
#pragma once

#include <cstdint>

#include "kernels/steps/metric_costs.hpp"

namespace covey::steps {

struct GroupCenters {
  Centers centers;
  CenterGroups groups;

  COVEY_HD std::int64_t size() const { return groups.size() / CenterGroups::width; }
  COVEY_HD static std::int64_t cost() { return CenterGroups::width; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = centers.shape;
    const std::int64_t set = i / d / groups.groups();
    const std::int64_t first = i / d % groups.groups() * CenterGroups::width;
    for (int lane = 0; lane < CenterGroups::width; ++lane) {
      const std::int64_t c = first + lane < k ? first + lane : k - 1;
      groups.values[i * CenterGroups::width + lane] = centers.at(set, c)[i % d];
    }
  }
};

/// out[i, c] is the cost of row first + i at centre c of the first set.
struct CostsByMetric {
  MetricCosts costs;
  std::int64_t first;
  std::int64_t count;
  double* out;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD std::int64_t cost() const { return costs.cost(); }
  COVEY_HD void operator()(std::int64_t i) const {
    double* own = out + i * costs.centers.shape.k;
    costs(first + i, 0, [&](std::int64_t c, double cost) { own[c] = cost; });
  }
};

/// The same for rows that are distances already, of which centre c is column medoids[c].
struct GivenCosts {
  Rows rows;
  const std::int64_t* medoids;
  std::int64_t k;
  std::int64_t first;
  std::int64_t count;
  double* out;

  COVEY_HD std::int64_t size() const { return count * k; }
  COVEY_HD void operator()(std::int64_t i) const {
    out[i] = rows.at(first + i / k, medoids[i % k]);
  }
};

/// The least of each row of costs [count, k], and its place: the lowest on a tie.
struct LeastInTile {
  const double* costs;
  std::int64_t count;
  std::int64_t k;
  std::int32_t* labels;
  double* least;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD std::int64_t cost() const { return k; }
  COVEY_HD void operator()(std::int64_t i) const {
    const double* own = costs + i * k;
    std::int32_t best = 0;
    for (std::int32_t c = 1; c < k; ++c) best = own[c] < own[best] ? c : best;
    labels[i] = best;
    least[i] = own[best];
  }
};

}  // namespace covey::steps
