#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "covey/array.hpp"

namespace covey {

/// Labels from 0 with no gaps, or -1 for a row that is left out.
struct Labelling {
  Array<std::int32_t> labels;
  std::int32_t count = 0;
};

/// Numbers the labels in the order of their first rows, so that their names change nothing.
Labelling renumbered(std::span<const std::int32_t> labels);

/// The weight of the rows that have label `a` in one labelling and `b` in another.
struct Overlap {
  std::int32_t a = 0;
  std::int32_t b = 0;
  double weight = 0;
};

/// Those that are not 0, by `a` and then by `b`, in time and memory in proportion to the rows.
std::vector<Overlap> overlaps(const Labelling& first, const Labelling& second,
                              std::span<const double> weights = {});

/// Weights as numbers of rows: whole ones are repeats, and others are scaled to a mean of 1.
struct RowCounts {
  explicit RowCounts(std::span<const double> weights);

  bool are_whole = true;
  double per_weight = 1;
};

}  // namespace covey
