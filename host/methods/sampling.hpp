// Seeded choices of rows. They read only the weights, and never pick a row that has none.
#pragma once

#include <span>
#include <vector>

#include "kernels/steps/random.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// `count` different rows in order, all equally likely, or all of them if there are no more.
std::vector<std::int64_t> sample_evenly(const Rows& rows, std::int64_t count, Random random);

/// Both are empty if the rows have no weights.
std::span<const double> weights_of(const Rows& rows);
std::vector<double> weights_of(const Rows& rows, std::span<const std::int64_t> numbers);

/// Draws rows in proportion to their weights, with replacement.
class WeightedDraws {
 public:
  explicit WeightedDraws(const Rows& rows);

  std::vector<std::int64_t> draw(std::int64_t count, Random random, std::int64_t round) const;

 private:
  std::int64_t n_;
  /// Empty if the rows have no weights.
  std::vector<double> running_totals_;
};

}  // namespace covey
