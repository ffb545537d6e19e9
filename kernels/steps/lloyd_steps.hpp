// The half of a Lloyd iteration that follows the assignment. All that steers the loop lives in
// back-end memory, so that iterations can be queued without waiting for the last.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/cluster_sums.hpp"
#include "kernels/steps/distance.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// What an assignment reads and reports for one set.
struct AssignTally {
  /// A set that is not 0 here is passed over.
  std::int64_t idle;
  /// Rows of positive weight that changed cluster or got their first.
  std::int64_t moved;
  /// For those that changed: weight x (old squared distance - new one).
  ExactSum gain;
};

/// Where one set of centres stands. All-zero bytes are the start.
struct LloydState {
  /// The next assignment is the last.
  bool closing;
  bool finished;
  bool converged;
  /// A cluster is empty: the set is idle until the host has dealt with it.
  bool paused;
  /// The host has moved rows since the last assignment.
  bool refilled;
  std::int64_t iterations;
  std::int64_t passes;
  std::int64_t empty_clusters;
  /// What the last move of the centres took off the objective.
  double move_gain;
  /// fall[p mod max_burst]: how far the objective fell between assignments p - 1 and p.
  double fall[max_burst];
};

struct Lloyd {
  Centers centers;
  Centers means;  ///< scratch
  ClusterSums sums;
  AssignTally* tallies;
  LloydState* states;
  double* shifts;  ///< scratch [sets, k]
  double* gains;   ///< scratch [sets, k]
  DType dtype;
  bool unit_centers;
  bool pause_on_empty;
  std::int64_t max_iter;
  double max_shift;

  COVEY_HD bool moves(std::int64_t set) const { return tallies[set].idle == 0; }

  /// One set, as a batch of its own.
  Lloyd only(std::int64_t set) const {
    const Shape shape{1, centers.shape.k, centers.shape.d};
    Lloyd one = *this;
    one.centers = {centers.at(set, 0), shape};
    one.means = {means.at(set, 0), shape};
    one.sums.words = sums.record(set * shape.k);
    one.tallies += set;
    one.states += set;
    return one;
  }
};

namespace steps {

/// The two steps that close a pass total their set's clusters in this many parts, part i having
/// clusters i, i + 32 and so on. A GPU gives each part a thread, and gets the same bits.
inline constexpr int closing_parts = 32;

/// Adds a step's parts in order, and closes the set.
template <class Closing>
COVEY_HD void close_in_parts(const Closing& step, std::int64_t set) {
  if (!step.lloyd.moves(set)) return;
  auto total = step.part(set, 0);
  for (int i = 1; i < closing_parts && i < step.lloyd.centers.shape.k; ++i) {
    total += step.part(set, i);
  }
  step.close(set, total);
}

/// Books an assignment, and ends or pauses the set if it must.
struct CloseAssignment {
  Lloyd lloyd;

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.sets; }
  COVEY_HD void operator()(std::int64_t set) const { close_in_parts(*this, set); }

  /// Its empty clusters.
  COVEY_HD std::int64_t part(std::int64_t set, int index) const {
    const std::int64_t k = lloyd.centers.shape.k;
    std::int64_t empty = 0;
    for (std::int64_t c = index; c < k; c += closing_parts) {
      empty += lloyd.sums.count(set * k + c) == 0 ? 1 : 0;
    }
    return empty;
  }

  COVEY_HD void close(std::int64_t set, std::int64_t empty) const {
    AssignTally& tally = lloyd.tallies[set];
    LloydState& state = lloyd.states[set];
    state.fall[state.passes++ % max_burst] = state.move_gain + tally.gain.value();
    state.move_gain = 0;
    const bool settled = tally.moved == 0;
    tally.moved = 0;
    for (std::int64_t& limb : tally.gain.limb) limb = 0;

    state.empty_clusters = empty;
    const bool out_of_iterations = state.iterations >= lloyd.max_iter;
    if (empty > 0 && lloyd.pause_on_empty && !settled && !out_of_iterations) {
      state.paused = true;
      state.closing = state.converged = false;
    } else if (state.closing || settled || out_of_iterations) {
      // As in scikit-learn, the iteration that finds nothing to move counts.
      if (!state.closing && !out_of_iterations) ++state.iterations;
      state.finished = true;
      state.converged = state.converged || settled;
    }
    tally.idle = state.paused || state.finished ? 1 : 0;
  }
};

struct ComputeMeans {
  Lloyd lloyd;

  /// The features of one item.
  static constexpr std::int64_t run = 8;

  COVEY_HD std::int64_t runs() const { return ceil_div(lloyd.centers.shape.d, run); }
  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.centers() * runs(); }
  COVEY_HD static std::int64_t cost() { return run; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = lloyd.centers.shape;
    const std::int64_t cluster = i / runs();
    if (!lloyd.moves(cluster / k)) return;
    const bool empty = lloyd.sums.count(cluster) == 0;
    const std::int64_t first = (i - cluster * runs()) * run;
    double* means = lloyd.means.at(0, cluster);
    if (!empty && first + run <= d) {
      lloyd.sums.means<run>(cluster, first, means + first);
      return;
    }
    for (std::int64_t f = first; f < first + run && f < d; ++f) {
      means[f] = empty ? lloyd.centers.at(0, cluster)[f] : lloyd.sums.mean(cluster, f);
    }
  }
};

/// Moves each centre to its mean, rounded to the rows' type and, for cosine, of unit length.
struct MoveCenters {
  Lloyd lloyd;

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return lloyd.centers.shape.d; }
  COVEY_HD void operator()(std::int64_t cluster) const {
    const Shape& shape = lloyd.centers.shape;
    if (!lloyd.moves(cluster / shape.k)) return;
    double* center = lloyd.centers.at(0, cluster);
    const double* mean = lloyd.means.at(0, cluster);
    double length = 1;
    if (lloyd.unit_centers) {
      double squares = 0;
      for (std::int64_t f = 0; f < shape.d; ++f) squares += mean[f] * mean[f];
      length = sqrt(squares);
    }
    double shift = 0;
    double gain = 0;
    if (length > 0 && lloyd.sums.count(cluster) > 0) {
      for (std::int64_t f = 0; f < shape.d; ++f) {
        const double next = round_to(lloyd.dtype, lloyd.unit_centers ? mean[f] / length : mean[f]);
        const double step = center[f] - next;
        shift += step * step;
        gain += step * ((center[f] - mean[f]) + (next - mean[f]));
        center[f] = next;
      }
    }
    lloyd.shifts[cluster] = shift;
    lloyd.gains[cluster] = gain * lloyd.sums.weight(cluster).rounded();
  }
};

/// Counts the iteration and applies the stop test.
struct CloseIteration {
  Lloyd lloyd;

  struct Moves {
    double shift = 0;
    double gain = 0;

    COVEY_HD void operator+=(const Moves& more) {
      shift += more.shift;
      gain += more.gain;
    }
  };

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.sets; }
  COVEY_HD void operator()(std::int64_t set) const { close_in_parts(*this, set); }

  COVEY_HD Moves part(std::int64_t set, int index) const {
    const std::int64_t k = lloyd.centers.shape.k;
    Moves moves;
    for (std::int64_t c = index; c < k; c += closing_parts) {
      moves += {lloyd.shifts[set * k + c], lloyd.gains[set * k + c]};
    }
    return moves;
  }

  COVEY_HD void close(std::int64_t set, const Moves& moves) const {
    LloydState& state = lloyd.states[set];
    state.move_gain += moves.gain;
    ++state.iterations;
    state.closing = state.converged = !state.refilled && moves.shift <= lloyd.max_shift;
    state.refilled = false;
  }
};

/// A row that becomes the centre and only member of an empty cluster.
struct Refill {
  std::int64_t row;
  std::int32_t label;
};

/// For a batch of one set.
struct RefillClusters {
  Rows rows;
  Lloyd lloyd;
  std::int32_t* labels;
  const Refill* refills;
  std::int64_t count;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t row = refills[i].row;
    const std::int32_t from = labels[row];
    const std::int32_t to = refills[i].label;
    const double cost = squared_distance(RowOf{rows, row}, lloyd.centers.at(0, from), rows.d);
    lloyd.tallies->gain.add_atomically(rows.weight(row) * cost);
    lloyd.sums.move_row(rows, row, from, to);
    labels[row] = to;
    for (std::int64_t f = 0; f < rows.d; ++f) lloyd.centers.at(0, to)[f] = rows.at(row, f);
  }
};

}  // namespace steps
}  // namespace covey
