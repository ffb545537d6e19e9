// A row's exact cost at many centres, under any Dissimilarity.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/dissimilarity.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// A batch of centres as [sets, groups, d, width], so that one vector holds a feature of a whole
/// group. The last group of a set is filled up with copies of its last centre.
struct CenterGroups {
  static constexpr int width = 8;

  double* values = nullptr;
  Shape shape;

  COVEY_HD std::int64_t groups() const { return ceil_div(shape.k, width); }
  COVEY_HD std::int64_t size() const { return shape.sets * groups() * shape.d * width; }
  COVEY_HD const double* at(std::int64_t set, std::int64_t group) const {
    return values + (set * groups() + group) * shape.d * width;
  }
};

/// Gives the bits of Dissimilarity::operator(), a group of centres at a time.
struct MetricCosts {
  static constexpr int width = CenterGroups::width;

  Rows rows;
  Dissimilarity metric;
  CenterGroups centers;

  COVEY_HD std::int64_t cost() const { return centers.groups() * (rows.d + width); }

  /// Calls visit(centre, cost) for each centre of the set, in order.
  template <class Visit>
  COVEY_HD void operator()(std::int64_t row, std::int64_t set, Visit visit) const {
    for (std::int64_t first = 0; first < centers.shape.k; first += width) {
      const double* group = centers.at(set, first / width);
      double costs[width] = {};
      if (!rows.is_plain()) {
        add_costs(RowOf{rows, row}, group, costs);
      } else if (rows.dtype == DType::float32) {
        add_costs(static_cast<const float*>(rows.data) + row * rows.d, group, costs);
      } else {
        add_costs(static_cast<const double*>(rows.data) + row * rows.d, group, costs);
      }
      for (int i = 0; i < width; ++i) {
        if (first + i >= centers.shape.k) continue;
        visit(first + i, metric.kind == Dissimilarity::Kind::euclidean ? sqrt(costs[i]) : costs[i]);
      }
    }
  }

 private:
  using Costs = double[width];

  template <class Row>
  COVEY_HD void add_costs(const Row& row, const double* group, Costs& total) const {
    using Kind = Dissimilarity::Kind;
    if (metric.kind == Kind::mismatches) {
      // Whole numbers add up alike in any order.
      for (std::int64_t f = 0; f < rows.d; ++f) add_mismatches(row[f], group + f * width, 1, total);
      return;
    }
    // The tree of `fold_lanes`, one lane after another.
    for (int ones = 0; ones < 2; ++ones) {
      Costs of_four = {};
      for (int twos = ones; twos < 4; twos += 2) {
        Costs of_two = {};
        for (int lane = twos; lane < distance_lanes; lane += 4) {
          Costs of_one = {};
          for (std::int64_t f = lane; f < rows.d; f += distance_lanes) {
            add_terms(row[f], group + f * width, f, of_one);
          }
          add(of_one, of_two);
        }
        add(of_two, of_four);
      }
      add(of_four, total);
    }
  }

  COVEY_HD void add_terms(double value, const double* others, std::int64_t feature,
                          Costs& sums) const {
    using Kind = Dissimilarity::Kind;
    if (metric.kind == Kind::manhattan) {
      for (int i = 0; i < width; ++i) sums[i] += fabs(value - others[i]);
    } else if (metric.kind == Kind::mixed && metric.categorical[feature] != 0) {
      add_mismatches(value, others, metric.gamma, sums);
    } else {
      for (int i = 0; i < width; ++i) sums[i] += (value - others[i]) * (value - others[i]);
    }
  }

  COVEY_HD static void add_mismatches(double value, const double* others, double price,
                                      Costs& sums) {
    // A mask of bits vectorises, where a choice between two sums does not.
    const auto bits = same_bits<std::int64_t>(price);
    for (int i = 0; i < width; ++i) sums[i] += same_bits<double>(value != others[i] ? bits : 0);
  }

  COVEY_HD static void add(const Costs& more, Costs& sums) {
    for (int i = 0; i < width; ++i) sums[i] += more[i];
  }
};

}  // namespace covey
