// How a row's cost, and its pull on the centres, follow from its squared distances D.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/rows.hpp"

namespace covey {

enum class SoftKind : std::uint8_t {
  squared,   ///< costs the least D, and pulls that centre by 1 (Lloyd)
  distance,  ///< costs e = sqrt(least D), and pulls that centre by 1 / e unless e = 0 (Weiszfeld)
  fuzzy,     ///< with memberships u: costs u^m_objective D and pulls by u^m_center, at each centre
};

struct SoftRule {
  SoftKind kind = SoftKind::squared;
  double m = 2;
  double m_center = 2;
  double m_objective = 2;

  COVEY_HD bool has_one_exponent() const { return m_center == m && m_objective == m; }

  /// A membership before it is divided by the row's total. It is in [0, 1], so nothing overflows
  /// however near 1 m is, and a row on a centre belongs to it alone.
  template <class T>
  COVEY_HD T closeness(T cost, T least) const {
    if (cost == least) return 1;
    return m == 2 ? least / cost : std::pow(least / cost, static_cast<T>(1 / (m - 1)));
  }
};

/// Each cluster's sums over the rows, every term times the row's weight, as one record.
struct SoftSums {
  double* words = nullptr;
  std::int64_t d = 0;

  static constexpr int pull = 0;
  /// Of memberships, which are 0 or 1 unless the rule is fuzzy.
  static constexpr int share = 1;
  static constexpr int cost = 2;
  /// Under SoftKind::distance, of the rows that lie on the centre; otherwise 0.
  static constexpr int resting = 3;
  /// The first of d sums of pull x value.
  static constexpr int values = 4;

  COVEY_HD std::int64_t record_words() const { return values + d; }
  /// `cluster` counts across the batch: set * k + label.
  COVEY_HD double* record(std::int64_t cluster) const { return words + cluster * record_words(); }
};

}  // namespace covey
