// Steps on matrices of memberships, which only outputs and the literal efcm ever hold.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/center_form.hpp"
#include "kernels/steps/distance.hpp"
#include "kernels/steps/soft_rule.hpp"

namespace covey {

/// Squared distances [count, k] from Pairwise, each to be multiplied by its centre's penalty.
struct DistanceTile {
  double* values;
  std::int64_t count;
  std::int64_t k;
  const double* penalties;

  COVEY_HD double cost(std::int64_t i, std::int64_t c) const {
    return values[i * k + c] * penalties[c];
  }

  COVEY_HD double least(std::int64_t i) const {
    double found = cost(i, 0);
    for (std::int64_t c = 1; c < k; ++c) found = cost(i, c) < found ? cost(i, c) : found;
    return found;
  }
};

namespace steps {

/// Turns a tile into memberships, in place.
struct ShareOut {
  DistanceTile tile;
  SoftRule rule;

  COVEY_HD std::int64_t size() const { return tile.count; }
  COVEY_HD std::int64_t cost() const { return 4 * tile.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    const double least = tile.least(i);
    double* row = tile.values + i * tile.k;
    double total = 0;
    for (std::int64_t c = 0; c < tile.k; ++c) {
      row[c] = rule.closeness(tile.cost(i, c), least);
      total += row[c];
    }
    for (std::int64_t c = 0; c < tile.k; ++c) row[c] /= total;
  }
};

/// Labels the tile's rows, which start at `first`, by their least exact distance x penalty.
struct LabelWithPenalties {
  DistanceTile tile;
  Rows rows;
  Centers centers;
  std::int64_t first;
  std::int32_t* labels;

  COVEY_HD std::int64_t size() const { return tile.count; }
  COVEY_HD std::int64_t cost() const { return tile.k + rows.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const double limit = tile.least(i) * (1 + 4 * pairwise_tolerance);
    double least = HUGE_VAL;
    for (std::int32_t c = 0; c < tile.k; ++c) {
      if (tile.cost(i, c) > limit) continue;
      // The tile of sparse rows is exact already.
      const double exact =
          rows.is_sparse() ? tile.cost(i, c)
                           : squared_distance(RowOf{rows, first + i}, centers.at(0, c), rows.d) *
                                 tile.penalties[c];
      if (exact >= least) continue;
      least = exact;
      labels[first + i] = c;
    }
  }
};

/// Rescales each row of memberships [sets, n, k] to add up to 1.
struct NormaliseShares {
  Centers shares;

  COVEY_HD std::int64_t size() const { return shares.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return shares.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t k = shares.shape.d;
    double* row = shares.at(0, i);
    double total = 0;
    for (std::int64_t c = 0; c < k; ++c) total += row[c];
    for (std::int64_t c = 0; c < k; ++c) {
      row[c] = total > 0 ? row[c] / total : 1 / static_cast<double>(k);
    }
  }
};

/// From memberships u [sets, n, k], each cluster's u-weighted mean, and its spread: the mean
/// squared distance, weighted by u^exponent. A cluster with no members has an infinite spread.
struct SpreadOfShares {
  Rows rows;
  Centers shares;
  double exponent;
  CenterForm form;
  Centers centers;
  double* spreads;

  COVEY_HD std::int64_t size() const { return centers.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return rows.n * rows.d; }
  COVEY_HD void operator()(std::int64_t cluster) const {
    const std::int64_t k = centers.shape.k;
    const double* column = shares.at(cluster / k, 0) + cluster % k;
    double* center = centers.at(0, cluster);
    for (std::int64_t f = 0; f < rows.d; ++f) center[f] = 0;
    double total = 0;
    for (std::int64_t row = 0; row < rows.n; ++row) {
      const double pull = rows.weight(row) * column[row * k];
      total += pull;
      for (std::int64_t f = 0; f < rows.d; ++f) center[f] += pull * rows.at(row, f);
    }
    for (std::int64_t f = 0; f < rows.d && total > 0; ++f) center[f] /= total;
    form.impose(center, rows.d);

    double weighted = total = 0;
    for (std::int64_t row = 0; row < rows.n; ++row) {
      const double share = column[row * k];
      const double pull = rows.weight(row) * (exponent == 1 ? share : pow(share, exponent));
      total += pull;
      weighted += pull * squared_distance(RowOf{rows, row}, center, rows.d);
    }
    spreads[cluster] = total > 0 ? weighted / total : HUGE_VAL;
  }
};

struct AddSpreads {
  Shape shape;
  const double* spreads;
  double* costs;

  COVEY_HD std::int64_t size() const { return shape.sets; }
  COVEY_HD void operator()(std::int64_t set) const {
    costs[set] = 0;
    for (std::int64_t c = 0; c < shape.k; ++c) costs[set] += spreads[set * shape.k + c];
  }
};

}  // namespace steps
}  // namespace covey
