// The parts of seeding that lie between the primitives that read all rows.
#pragma once

#include <cstdint>

#include "kernels/steps/random.hpp"
#include "kernels/steps/rows.hpp"

namespace covey::steps {

/// Fills bits[sets, count] for one round.
struct DrawBits {
  Random random;
  std::int64_t first_set;
  std::int64_t sets;
  std::int64_t round;
  std::int64_t count;
  std::uint64_t* bits;

  COVEY_HD std::int64_t size() const { return sets * count; }
  COVEY_HD void operator()(std::int64_t i) const {
    bits[i] = random.bits(first_set + i / count, round, i % count);
  }
};

/// Makes each set's candidate of largest gain (the first on a tie) its centre number `round`.
struct KeepBestCandidate {
  Centers candidates;
  const std::int64_t* gains;
  Centers centers;
  std::int64_t round;
  std::int32_t* winners;

  COVEY_HD std::int64_t size() const { return centers.shape.sets * centers.shape.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / centers.shape.d;
    const std::int64_t feature = i % centers.shape.d;
    const std::int64_t* gain = gains + set * candidates.shape.k;
    std::int32_t best = 0;
    for (std::int32_t trial = 1; trial < candidates.shape.k; ++trial) {
      if (gain[trial] > gain[best]) best = trial;
    }
    centers.at(set, round)[feature] = candidates.at(set, best)[feature];
    if (feature == 0) winners[set] = best;
  }
};

/// For k-means||: gives each row to a new candidate, numbered from `first`, if that is nearer.
struct KeepNearer {
  std::int64_t n;
  const std::int32_t* labels;
  const double* distances;
  std::int32_t first;
  std::int32_t* owners;
  double* nearest;

  COVEY_HD std::int64_t size() const { return n; }
  COVEY_HD void operator()(std::int64_t row) const {
    const double before = nearest[row];
    const double after = distances[row];
    owners[row] += (after < before ? 1 : 0) * (first + labels[row] - owners[row]);
    nearest[row] = after < before ? after : before;
  }
};

}  // namespace covey::steps
