// Keeping each row's two nearest medoids as medoids change, and checking a given matrix.
#pragma once

#include <cstdint>

#include "kernels/steps/rows.hpp"

namespace covey::steps {

/// For each of `count` rows, the nearest medoid and then the second nearest, as [2, count].
struct TwoNearest {
  std::int64_t count;
  double* distances;
  std::int32_t* medoids;
};

/// Takes in a new medoid number `slot`, at distances `stride` apart. Rows that this leaves without
/// a known second are listed, in any order: by their place, and by their number in `members` (or
/// null).
struct AdmitMedoid {
  TwoNearest two;
  std::int32_t slot;
  const double* distances;
  std::int64_t stride;
  const std::int64_t* members;
  std::int64_t* lost_count;
  std::int64_t* lost_places;
  std::int64_t* lost_rows;

  COVEY_HD std::int64_t size() const { return two.count; }
  COVEY_HD void operator()(std::int64_t first) const {
    const std::int64_t second = two.count + first;
    const double distance = distances[first * stride];
    if (distance > two.distances[second]) {
      if (two.medoids[first] != slot && two.medoids[second] != slot) return;
      const std::int64_t at = atomic_add(lost_count, 1);
      lost_places[at] = first;
      lost_rows[at] = members != nullptr ? members[first] : first;
      return;
    }
    const bool leads = two.medoids[first] == slot || distance < two.distances[first];
    if (leads && two.medoids[first] != slot) {
      two.distances[second] = two.distances[first];
      two.medoids[second] = two.medoids[first];
    }
    two.distances[leads ? first : second] = distance;
    two.medoids[leads ? first : second] = slot;
  }
};

/// Copies row i of `found` to row places[i] of `two`.
struct RestoreTwoNearest {
  TwoNearest found;
  const std::int64_t* places;
  TwoNearest two;

  COVEY_HD std::int64_t size() const { return found.count; }
  COVEY_HD void operator()(std::int64_t i) const {
    for (int rank = 0; rank < 2; ++rank) {
      two.distances[rank * two.count + places[i]] = found.distances[rank * found.count + i];
      two.medoids[rank * two.count + places[i]] = found.medoids[rank * found.count + i];
    }
  }
};

/// Marks the rows of a square matrix that have an entry below -`slack`, or a diagonal above it.
struct FindNonDistances {
  Rows rows;
  double slack;
  std::uint8_t* faulty;

  COVEY_HD std::int64_t size() const { return rows.n; }
  COVEY_HD std::int64_t cost() const { return rows.d; }
  COVEY_HD void operator()(std::int64_t row) const {
    bool found = rows.stored(row, row) > slack;
    // The tests of the type give each loop a constant one.
    if (rows.storage() == DType::float64) {
      found |= has_negative(row, DType::float64);
    } else if (rows.storage() == DType::float32) {
      found |= has_negative(row, DType::float32);
    } else {
      found |= has_negative(row, rows.storage());
    }
    faulty[row] = found ? 1 : 0;
  }

  COVEY_HD bool has_negative(std::int64_t row, DType storage) const {
    for (std::int64_t f = 0; f < rows.d; ++f) {
      const std::int64_t at = row * rows.row_stride + f * rows.column_stride;
      if (element(rows.data, storage, at) < -slack) return true;
    }
    return false;
  }
};

}  // namespace covey::steps
