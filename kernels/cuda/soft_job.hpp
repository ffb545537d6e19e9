// What the kernels of SoftAssign are told.
#pragma once

#include <cstdint>

#include "kernels/cuda/plain_rows.hpp"

namespace covey::cuda {

/// A lane holds the distances from this many rows to this many centres.
inline constexpr int soft_side = 4;
inline constexpr int soft_tile_rows = 32 * soft_side;
/// Features that are staged at a time, and the most centres whose distances are kept beside them.
inline constexpr int soft_window = 32;
inline constexpr int soft_kept_centers = 32;

/// Dot products of centred rows and centres, all of the call's arithmetic type and scaled.
struct SoftProducts {
  void* rows = nullptr;  ///< [block rows, d]
  void* row_lengths = nullptr;
  void* centers = nullptr;  ///< [sets, k, d]
  void* center_lengths = nullptr;
  /// [sets, k, stride]: first the products, then the distances, and last the pulls.
  void* matrix = nullptr;
  std::int64_t stride = 0;
  /// [sets, k, d]: one block's sums of pull x centred value.
  void* pulled = nullptr;
};

/// Each block is one warp. It takes every `parts`-th tile for every `groups`-th set, and adds to
/// sums that no other block touches, so the order of all additions is fixed.
struct SoftJob {
  PlainRows rows;
  SoftAssign call;
  std::int64_t first_row = 0;
  std::int64_t row_count = 0;
  int parts = 1;
  int groups = 1;
  /// [parts, sets]: the cost, and then `record_words` of each cluster's record.
  double* partials = nullptr;
  std::int64_t record_words = 0;
  /// For direct distances: scaled, as [set][chunk][feature][soft_side].
  void* packed = nullptr;
  /// If its matrix is not null, the distances come from there.
  SoftProducts products;
  const double* origin = nullptr;

  COVEY_HD std::int64_t set_words() const { return 1 + call.centers.shape.k * record_words; }
  COVEY_HD double* partial(std::int64_t part, std::int64_t set) const {
    return partials + (part * call.centers.shape.sets + set) * set_words();
  }
  COVEY_HD bool is_idle(std::int64_t set) const {
    return call.idle != nullptr && call.idle[set] != 0;
  }
  /// Takes a scaled sum of pull x value to the rows' units. Weiszfeld's pull undoes their scale.
  COVEY_HD double pulled_unit() const {
    const double unit = 1 / call.arithmetic.weight_scale;
    return call.rule.kind == SoftKind::distance ? unit : unit / call.arithmetic.value_scale;
  }
  /// Whether each distance is needed again, once its row's nearest is known.
  COVEY_HD bool revisits() const {
    return call.rule.kind == SoftKind::fuzzy && (record_words > 0 || !call.rule.has_one_exponent());
  }
  COVEY_HD int chunks() const {
    return static_cast<int>(ceil_div(call.centers.shape.k, soft_side));
  }
};

}  // namespace covey::cuda
