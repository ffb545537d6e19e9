// Tests on ranks, with the conventions of SciPy's defaults. Values that differ only by rounding
// tie.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace covey {

/// Values this close, relatively, are taken as equal.
inline constexpr double tie_tolerance = 1e-9;

/// One list for each contender, with a value for each block: a seed or a data set.
using Samples = std::vector<std::vector<double>>;

struct Friedman {
  /// The least value of a block has rank 1.
  std::vector<double> mean_ranks;
  double statistic = 0;
  double p = 1;
};

/// Needs two contenders and one block.
Friedman friedman_test(const Samples& samples);

struct Wilcoxon {
  /// The rank sums of the blocks in which the first value is the lower, and the higher.
  double lower = 0;
  double higher = 0;
  /// Two-sided.
  double p = 1;
};

/// The signed-rank test. It is exact up to 50 blocks, or up to 13 if there are ties.
Wilcoxon wilcoxon_test(std::span<const double> first, std::span<const double> second);

/// Adjusts p-values for their number, by Holm's step-down rule.
std::vector<double> holm_adjusted(std::span<const double> p);

}  // namespace covey
