#pragma once

#include <span>

#include "kernels/cpu/task.hpp"
#include "kernels/threads.hpp"

namespace covey::cpu {

/// One worker's part of a SoftAssign. Arrays of void hold the call's arithmetic type.
struct SoftJob {
  const SoftAssign& call;
  const void* centers;  ///< [sets, k, d], scaled
  /// Rows that are scored together; a multiple of `max_tile_rows`.
  std::int64_t block_rows;
  void* block;  ///< scratch of `soft_block_lines` x `soft_line_length`
  /// Added to, in the rows' own units: [sets], and [sets, k] records if the call has sums.
  double* costs;
  SoftSums sums;
};

/// The features and each centre's two lines, padded to whole panels, and four lines a row.
constexpr std::int64_t soft_block_lines(std::int64_t k, std::int64_t d) {
  return round_up(d, 4) + 2 * round_up(k, 4) + 4;
}

/// Lines whose length is a power of two would all fall in a few cache sets.
constexpr std::int64_t soft_line_length(std::int64_t block_rows) {
  return block_rows + max_lanes;
}

using SoftKernel = void (*)(const Task&, const SoftJob&);

/// Cuts a SoftAssign into ranges of rows, whose sums are added in an order that is always the same.
class SoftAssigner {
 public:
  SoftAssigner(Backend& backend, const Shape& largest, std::int64_t n, int workers);

  void run(const SoftAssign& call, const Rows& rows, SoftKernel kernel, const Threads& threads,
           std::span<const Scratch> scratch) const;

 private:
  std::int64_t block_rows_;
  std::int64_t block_size_;
  Buffer<double> centers_;
  Buffer<double> blocks_;
};

}  // namespace covey::cpu
