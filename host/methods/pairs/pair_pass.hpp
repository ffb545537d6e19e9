// What all users of PairReduce need.
#pragma once

#include <limits>
#include <string_view>
#include <vector>

#include "host/engine/engine.hpp"
#include "kernels/pair_reduce.hpp"
#include "kernels/steps/random.hpp"

namespace covey {

using RowNumbers = std::vector<std::int64_t>;

/// Some row numbers, on the host and in the back end's memory.
class RowList {
 public:
  RowList(Engine& engine, RowNumbers numbers);

  const RowNumbers& numbers() const { return numbers_; }
  std::int64_t size() const { return std::ssize(numbers_); }
  std::int64_t operator[](std::int64_t place) const { return numbers_[place]; }
  RowSet set() const { return {listed_.data(), size()}; }

 private:
  RowNumbers numbers_;
  /// Empty if the numbers are 0, 1, 2 and so on.
  Buffer<std::int64_t> listed_;
};

/// The rows of positive weight, which alone may become centres.
RowNumbers weighted_rows(const Engine& engine);

/// These rows as the engine reads them, end to end.
std::vector<double> values_of_rows(Engine& engine, const RowNumbers& numbers);

/// The places of the labels that are not negative, by label and then in order.
RowNumbers in_order_of_label(std::span<const std::int32_t> labels, std::int64_t k);

/// The engine's dissimilarity, but Euclidean distance where its metric is the square of that.
Dissimilarity unsquared(const Engine& engine);

/// Shares of the time limit.
inline constexpr double seeding_share = 0.5;
inline constexpr double beyond_time_limit = std::numeric_limits<double>::infinity();

/// Reports progress under the name `stage`, and returns false if an interruption or that share of
/// the time limit cut the call short.
bool run_pass(Engine& engine, std::string_view stage, double time_share, PairReduce call);

/// Each query's sum over the targets, or nothing if the pass was cut short. `factors` is empty, or
/// takes the place of the targets' weights. A `rate` makes them GaussianSums.
Array<double> sum_over_targets(Engine& engine, std::string_view stage, double time_share,
                               const Pairs& pairs, const std::vector<double>& factors = {},
                               double rate = 0);

/// Each query's `count` nearest targets, as [count, queries] in the back end's memory.
struct NearestBuffers {
  NearestBuffers(Engine& engine, std::int64_t count, std::int64_t queries)
      : distances(engine.allocate<double>(count * queries)),
        places(engine.allocate<std::int32_t>(count * queries)),
        out{.count = count,
            .distances = distances.data(),
            .places = places.data(),
            .stride = queries} {}

  Buffer<double> distances;
  Buffer<std::int32_t> places;
  NearestTargets out;
};

/// Draws places in proportion to their costs, of which one must be positive. They are in order,
/// and fewer than `count` if some were drawn twice.
RowNumbers draw_by_cost(const std::vector<double>& costs, std::int64_t count, Random random,
                        std::int64_t round);

/// Throws DataError unless the matrix is square and dense.
void check_square(const MatrixView& matrix);

/// Under Metric::precomputed, throws DataError unless the rows are a square matrix with no negative
/// entry and zeros on its diagonal, to within rounding, and ConfigError if they are scaled.
void check_given_distances(Engine& engine);

}  // namespace covey
