// The arguments and the meaning of each primitive. All pointers are in back-end memory, "distance"
// is `squared_distance`, and unless a comment says otherwise every back end gives the same bits.
#pragma once

#include <cstdint>

#include "kernels/steps/cluster_sums.hpp"
#include "kernels/steps/lloyd_steps.hpp"
#include "kernels/steps/rows.hpp"
#include "kernels/steps/soft_rule.hpp"

namespace covey {

/// The sizes of the rows' values.
struct Magnitudes {
  /// Infinite if any value is infinite or NaN.
  double largest = 0;
  /// Of those that are not zero; infinite if all are.
  double smallest = 0;
};

inline constexpr std::int32_t no_label = -1;

/// Labels each row with its nearest centre in each set, the lowest on a tie.
struct Assign {
  Centers centers;
  std::int32_t* labels = nullptr;  ///< [sets, n]
  /// With `sums`, `labels` comes in holding the last labels (or `no_label`), rows that change are
  /// moved between the sums, and `tallies` [sets] are added to. Without, neither is read.
  ClusterSums sums;
  AssignTally* tallies = nullptr;
};

/// Measures each row's distance to the centre that it is labelled with.
struct Measure {
  Centers centers;
  const std::int32_t* labels = nullptr;  ///< [sets, n]
  double* distances = nullptr;           ///< [sets, n] or null
  /// [sets, k], added to: weight x distance, and the number of rows of any weight.
  ExactSum* within = nullptr;
  std::int64_t* sizes = nullptr;
};

/// The least precision that a call may be worked in.
struct Arithmetic {
  /// float32 is only ever given for float32 rows, and centres that are float32 values.
  DType dtype = DType::float64;
  /// Powers of two. Values and weights that are multiplied by these neither overflow nor underflow
  /// in `dtype`, squares and penalties included. Results are in the rows' own units.
  double value_scale = 1;
  double weight_scale = 1;
};

/// Scores every set in one pass, keeping nothing for a row, and may fold the rows into sums.
/// Back ends agree only to within rounding in `arithmetic`: each distance has a relative error of a
/// few ulps times sqrt(d), is 0 for a row on a centre, and a membership below 2^-60 may count as 0.
/// On one kind of device, the same call always gives the same bits, on any number of threads.
struct SoftAssign {
  Centers centers;
  SoftRule rule;
  Arithmetic arithmetic;
  /// [sets, k] or null. Under the fuzzy rule, each distance is first multiplied by its centre's.
  const double* penalties = nullptr;
  /// [sets] or null. Nothing is written for a set that is not 0 here.
  const std::uint8_t* idle = nullptr;
  double* costs = nullptr;  ///< out [sets]
  SoftSums sums;            ///< out, unless `words` is null
};

/// Distances from `count` rows to every centre of one set, to a relative error of `tolerance`.
struct Pairwise {
  static constexpr double tolerance = pairwise_tolerance;

  Centers centers;
  std::int64_t first = 0;
  std::int64_t count = 0;
  double* out = nullptr;  ///< [count, k]
};

/// Draws rows, with replacement, in proportion to their cost: weight x nearest.
/// With masses from MassScale{peak}, a draw is the first row whose running total of mass exceeds
/// pick_below(bits, total mass), or -1 if there is no mass.
struct Draw {
  std::int64_t sets = 1;
  std::int64_t count = 1;
  const double* nearest = nullptr;      ///< [sets, n], or null for all ones
  const std::uint64_t* bits = nullptr;  ///< [sets, count]
  double* peaks = nullptr;              ///< out [sets]: the largest cost
  std::int64_t* drawn = nullptr;        ///< out [sets, count]
};

inline constexpr std::int64_t max_candidates = 32;

/// Finds what each candidate would save as one more centre.
struct TryCandidates {
  Centers candidates;               ///< [sets, at most max_candidates, d]
  const double* nearest = nullptr;  ///< [sets, n]: each row's distance to the centres so far
  const double* peaks = nullptr;    ///< [sets], from Draw
  /// Out [sets, n]: bit t says that the row's distance to candidate t is below `nearest`.
  std::uint32_t* closer = nullptr;
  /// Out [sets, candidates]: over those rows, mass(weight x nearest) - mass(weight x distance).
  std::int64_t* gains = nullptr;
};

/// Sets `nearest` to the distance to each set's winning candidate, where `closer` has its bit.
struct AdoptCandidate {
  Centers candidates;
  const std::int32_t* winners = nullptr;  ///< [sets]
  const std::uint32_t* closer = nullptr;  ///< [sets, n], or null for every row
  double* nearest = nullptr;              ///< [sets, n]
};

}  // namespace covey
