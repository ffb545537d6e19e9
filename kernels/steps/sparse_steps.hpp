// The primitives of primitives.hpp for sparse rows. Each Step takes a group of a batch's sets, with
// its arrays moved on to the first of them.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/lloyd_steps.hpp"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/soft_rule.hpp"
#include "kernels/steps/sparse_distance.hpp"

namespace covey {

/// The sets that a call passes over, by either way of saying so.
struct IdleSets {
  const AssignTally* tallies = nullptr;
  const std::uint8_t* flags = nullptr;

  COVEY_HD bool has(std::int64_t set) const {
    return (tallies != nullptr && tallies[set].idle != 0) || (flags != nullptr && flags[set] != 0);
  }

  IdleSets from(std::int64_t set) const {
    return {tallies != nullptr ? tallies + set : nullptr, flags != nullptr ? flags + set : nullptr};
  }
};

/// The rows of one item, where an item keeps sums of its own.
struct RowRun {
  static constexpr std::int64_t length = 16;

  std::int64_t set;
  std::int64_t begin;
  std::int64_t end;

  COVEY_HD static std::int64_t count(std::int64_t n) { return ceil_div(n, length); }

  COVEY_HD RowRun(std::int64_t item, std::int64_t n)
      : set(item / count(n)),
        begin((item - set * count(n)) * length),
        end(begin + length < n ? begin + length : n) {}
};

/// What SoftAssign keeps between its pass over the rows and its pass over the columns.
struct SparsePulls {
  /// [sets, runs, k + 1, SoftSums::values]: the head of each record, and the run's whole cost.
  double* heads;
  /// Weight x pull: [sets, n, k] under the fuzzy rule, and otherwise [sets, n] with `labels`.
  double* pulls;
  std::int32_t* labels;
};

namespace steps {

struct TransposeCenters {
  SparseDistances distances;
  const double* centers;
  IdleSets idle;

  /// The features of one item.
  static constexpr std::int64_t run = 32;

  COVEY_HD std::int64_t runs() const { return ceil_div(distances.shape.d, run); }
  COVEY_HD std::int64_t size() const { return distances.shape.sets * distances.panels() * runs(); }
  COVEY_HD static std::int64_t cost() { return 2 * run; }
  COVEY_HD void operator()(std::int64_t item) const {
    constexpr int width = SparseDistances::width;
    const auto [sets, k, d] = distances.shape;
    const std::int64_t panel = item / runs();
    const std::int64_t set = panel / distances.panels();
    if (idle.has(set)) return;
    const std::int64_t first = (panel - set * distances.panels()) * width;
    const double* const from = centers + (set * k + first) * d;
    double* const to = distances.values + panel * d * width;
    const std::int64_t begin = (item - panel * runs()) * run;
    for (std::int64_t f = begin; f < begin + run && f < d; ++f) {
      for (int i = 0; i < width; ++i) to[f * width + i] = first + i < k ? from[i * d + f] : 0;
    }
  }
};

struct SquarePanels {
  SparseDistances distances;
  IdleSets idle;

  COVEY_HD std::int64_t size() const { return distances.shape.sets * distances.panels(); }
  COVEY_HD std::int64_t cost() const { return distances.shape.d; }
  COVEY_HD void operator()(std::int64_t panel) const {
    constexpr int width = SparseDistances::width;
    if (idle.has(panel / distances.panels())) return;
    const double* values = distances.values + panel * distances.shape.d * width;
    double hi[width] = {};
    double lo[width] = {};
    for (std::int64_t f = 0; f < distances.shape.d; ++f, values += width) {
      for (int i = 0; i < width; ++i) {
        DoubleDouble sum{hi[i], lo[i]};
        sum.add(values[i] * values[i]);
        hi[i] = sum.hi;
        lo[i] = sum.lo;
      }
    }
    for (int i = 0; i < width; ++i) distances.squares[panel * width + i] = {hi[i], lo[i]};
  }
};

struct AssignSparse {
  SparseDistances distances;
  std::int32_t* labels;
  ClusterSums sums;
  /// Null if there are no sums.
  AssignTally* tallies;

  COVEY_HD std::int64_t size() const { return distances.shape.sets * distances.rows.n; }
  COVEY_HD std::int64_t cost() const { return distances.row_cost(); }
  COVEY_HD void operator()(std::int64_t i) const {
    const Rows& rows = distances.rows;
    const std::int64_t set = i / rows.n;
    const std::int64_t row = i - set * rows.n;
    if (tallies != nullptr && tallies[set].idle != 0) return;
    const std::int32_t from = tallies != nullptr ? labels[i] : -1;
    const SparseDistances::Nearest nearest = distances.nearest(row, set, from);
    labels[i] = nearest.center;
    if (tallies == nullptr || nearest.center == from || rows.weight(row) == 0) return;
    const std::int64_t first = set * distances.shape.k;
    sums.move_row(rows, row, from < 0 ? -1 : first + from, first + nearest.center);
    atomic_add(&tallies[set].moved, 1);
    if (from < 0) return;
    tallies[set].gain.add_atomically(rows.weight(row) * (nearest.other - nearest.distance));
  }
};

struct MeasureSparse {
  SparseDistances distances;
  const std::int32_t* labels;
  double* out;
  ExactSum* within;
  std::int64_t* sizes;

  COVEY_HD std::int64_t size() const { return distances.shape.sets * distances.rows.n; }
  COVEY_HD std::int64_t cost() const { return distances.row_length + 32; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / distances.rows.n;
    const std::int64_t row = i - set * distances.rows.n;
    const double distance = distances.to(row, set, labels[i]);
    if (out != nullptr) out[i] = distance;
    const std::int64_t cluster = set * distances.shape.k + labels[i];
    within[cluster].add_atomically(distances.rows.weight(row) * distance);
    atomic_add(&sizes[cluster], 1);
  }
};

struct TabulateSparse {
  SparseDistances distances;
  std::int64_t first;
  std::int64_t count;
  double* out;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD std::int64_t cost() const { return distances.row_cost(); }
  COVEY_HD void operator()(std::int64_t i) const {
    double* const line = out + i * distances.shape.k;
    distances.for_centers(first + i, 0, [&](std::int64_t c, double value) { line[c] = value; });
  }
};

/// `gains` must be zero beforehand.
struct TrySparse {
  SparseDistances distances;
  const double* nearest;
  const double* peaks;
  std::uint32_t* closer;
  std::int64_t* gains;

  COVEY_HD std::int64_t size() const {
    return distances.shape.sets * RowRun::count(distances.rows.n);
  }
  COVEY_HD std::int64_t cost() const { return RowRun::length * distances.row_cost(); }
  COVEY_HD void operator()(std::int64_t item) const {
    constexpr int width = SparseDistances::width;
    const RowRun run{item, distances.rows.n};
    const MassScale scale{peaks[run.set]};
    for (std::int64_t panel = 0; panel < distances.panels(); ++panel) {
      std::int64_t saved[width] = {};
      for (std::int64_t row = run.begin; row < run.end; ++row) {
        const std::int64_t i = run.set * distances.rows.n + row;
        const double weight = distances.rows.weight(row);
        std::uint32_t bits = panel == 0 ? 0 : closer[i];
        distances.for_panel(row, run.set, panel, [&](std::int64_t trial, double distance) {
          if (distance >= nearest[i]) return;
          bits |= 1U << trial;
          const std::int64_t gain = scale.mass(weight * nearest[i]) - scale.mass(weight * distance);
          for (int lane = 0; lane < width; ++lane) saved[lane] += trial % width == lane ? gain : 0;
        });
        closer[i] = bits;
      }
      std::int64_t* const totals = gains + run.set * distances.shape.k + panel * width;
      for (int lane = 0; lane < width; ++lane) {
        if (saved[lane] != 0) atomic_add(totals + lane, saved[lane]);
      }
    }
  }
};

struct AdoptSparse {
  SparseDistances distances;
  const std::int32_t* winners;
  const std::uint32_t* closer;
  double* nearest;

  COVEY_HD std::int64_t size() const { return distances.shape.sets * distances.rows.n; }
  COVEY_HD std::int64_t cost() const { return distances.row_length; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / distances.rows.n;
    if (closer != nullptr && (closer[i] >> winners[set] & 1) == 0) return;
    nearest[i] = distances.to(i - set * distances.rows.n, set, winners[set]);
  }
};

/// SoftAssign's pass over the rows.
struct ScoreSparse {
  SparseDistances distances;
  SoftRule rule;
  const double* penalties;
  IdleSets idle;
  SparsePulls kept;

  COVEY_HD std::int64_t size() const {
    return distances.shape.sets * RowRun::count(distances.rows.n);
  }
  COVEY_HD std::int64_t cost() const { return RowRun::length * distances.row_cost(); }
  COVEY_HD void operator()(std::int64_t item) const {
    const RowRun run{item, distances.rows.n};
    if (idle.has(run.set)) return;
    const std::int64_t k = distances.shape.k;
    double* const heads = kept.heads + item * (k + 1) * SoftSums::values;
    for (std::int64_t word = 0; word < (k + 1) * SoftSums::values; ++word) heads[word] = 0;
    for (std::int64_t row = run.begin; row < run.end; ++row) {
      if (rule.kind == SoftKind::fuzzy) {
        share(run.set, row, heads);
      } else {
        give(run.set, row, heads);
      }
    }
    for (std::int64_t c = 0; c < k; ++c) {
      heads[k * SoftSums::values + SoftSums::cost] += heads[c * SoftSums::values + SoftSums::cost];
    }
  }

  COVEY_HD void give(std::int64_t set, std::int64_t row, double* heads) const {
    const SparseDistances::Nearest nearest = distances.nearest(row, set);
    const double weight = distances.rows.weight(row);
    double* const head = heads + std::int64_t{nearest.center} * SoftSums::values;
    double cost = nearest.distance;
    double pull = weight;
    if (rule.kind == SoftKind::distance) {
      cost = sqrt(cost);
      pull = cost > 0 ? weight / cost : 0;
      if (cost == 0) head[SoftSums::resting] += weight;
    }
    head[SoftSums::pull] += pull;
    head[SoftSums::share] += weight;
    head[SoftSums::cost] += weight * cost;
    kept.pulls[set * distances.rows.n + row] = pull;
    kept.labels[set * distances.rows.n + row] = nearest.center;
  }

  COVEY_HD void share(std::int64_t set, std::int64_t row, double* heads) const {
    const std::int64_t k = distances.shape.k;
    const double weight = distances.rows.weight(row);
    double* const line = kept.pulls + (set * distances.rows.n + row) * k;
    distances.for_centers(row, set, [&](std::int64_t c, double distance) { line[c] = distance; });
    double least = HUGE_VAL;
    for (std::int64_t c = 0; c < k; ++c) {
      if (penalties != nullptr) line[c] *= penalties[set * k + c];
      least = line[c] < least ? line[c] : least;
    }
    double total = 0;
    for (std::int64_t c = 0; c < k; ++c) total += rule.closeness(line[c], least);
    for (std::int64_t c = 0; c < k; ++c) {
      const double membership = rule.closeness(line[c], least) / total;
      const double pull = raised(membership, rule.m_center);
      double* const head = heads + c * SoftSums::values;
      head[SoftSums::pull] += weight * pull;
      head[SoftSums::share] += weight * membership;
      head[SoftSums::cost] +=
          weight * line[c] *
          (rule.m_objective == rule.m_center ? pull : raised(membership, rule.m_objective));
      line[c] = weight * pull;
    }
  }

  COVEY_HD static double raised(double base, double exponent) {
    return exponent == 2 ? base * base : pow(base, exponent);
  }
};

/// Adds up the runs of ScoreSparse, in order.
struct FoldSparseRuns {
  Shape shape;
  std::int64_t runs;
  const double* heads;
  IdleSets idle;
  double* costs;
  SoftSums sums;

  COVEY_HD std::int64_t size() const { return shape.sets * (shape.k + 1); }
  COVEY_HD std::int64_t cost() const { return runs; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / (shape.k + 1);
    const std::int64_t c = i % (shape.k + 1);
    if (idle.has(set) || (c < shape.k && sums.words == nullptr)) return;
    double totals[SoftSums::values] = {};
    for (std::int64_t run = set * runs; run < (set + 1) * runs; ++run) {
      const double* const head = heads + (run * (shape.k + 1) + c) * SoftSums::values;
      for (int word = 0; word < SoftSums::values; ++word) totals[word] += head[word];
    }
    if (c == shape.k) {
      costs[set] = totals[SoftSums::cost];
      return;
    }
    double* const record = sums.record(set * shape.k + c);
    for (int word = 0; word < SoftSums::values; ++word) record[word] = totals[word];
  }
};

/// SoftAssign's pass over the columns, which adds each one's values in the order of the rows.
struct PullSparseColumns {
  /// The transposed rows.
  Rows columns;
  std::int64_t column_length;
  Shape shape;
  bool is_fuzzy;
  IdleSets idle;
  SparsePulls kept;
  SoftSums sums;

  COVEY_HD std::int64_t size() const { return shape.sets * shape.d; }
  COVEY_HD std::int64_t cost() const { return shape.k + column_length * (is_fuzzy ? shape.k : 1); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / shape.d;
    const std::int64_t feature = i - set * shape.d;
    if (idle.has(set)) return;
    const std::int64_t k = shape.k;
    const std::int64_t first = set * columns.d;
    const std::int64_t stride = sums.record_words();
    double* const out = sums.record(set * k) + SoftSums::values + feature;
    for (std::int64_t c = 0; c < k; ++c) out[c * stride] = 0;
    columns.for_stored(feature, [&](std::int64_t row, double value) {
      if (!is_fuzzy) {
        out[kept.labels[first + row] * stride] += kept.pulls[first + row] * value;
        return;
      }
      const double* const pulls = kept.pulls + (first + row) * k;
      for (std::int64_t c = 0; c < k; ++c) out[c * stride] += pulls[c] * value;
    });
  }
};

}  // namespace steps
}  // namespace covey
