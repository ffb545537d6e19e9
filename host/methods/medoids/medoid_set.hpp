#pragma once

#include <span>
#include <vector>

#include "host/methods/pairs/pair_pass.hpp"
#include "kernels/steps/medoid_steps.hpp"

namespace covey {

/// What a row would gain as a medoid.
struct Offer {
  std::int64_t row = 0;
  /// On the grid of the call that priced it.
  std::int64_t gain = 0;
  /// The medoid that it would replace.
  std::int32_t slot = 0;
};

/// Some medoids, and the two of them that are nearest to each of some rows, the members.
class MedoidSet {
 public:
  /// The most rows that one call may price.
  static constexpr std::int64_t block = 256;

  /// `members` must outlive this. There are no medoids yet.
  MedoidSet(Engine& engine, const RowList& members, std::int64_t k);

  Engine& engine() const { return engine_; }
  const RowList& members() const { return members_; }
  const RowNumbers& medoids() const { return medoids_; }
  std::int64_t size() const { return std::ssize(medoids_); }

  /// `rows` may be empty.
  void reset(RowNumbers rows);
  /// Makes `row` medoid number `slot`, which may be the next one.
  void place(std::int32_t slot, std::int64_t row);

  /// Each member's weight x distance to its medoid, and their sum.
  const std::vector<double>& costs();
  double total();
  /// Each member's medoid. After `reset`, it is the lowest on a tie.
  Array<std::int32_t> labels() const;

  enum class Move : std::uint8_t { swap, addition };
  /// Prices the members at places [first, first + block), or these rows.
  std::vector<Offer> price_block(Move move, std::int64_t first);
  std::vector<Offer> price(Move move, const RowNumbers& rows);
  /// The most that rounding can add to a gain, and what a unit of gain was worth in the last call.
  std::int64_t noise() const { return 2 * members_.size(); }
  double unit() const { return unit_; }

  /// Passes of k rows over the members, so far.
  std::int64_t evaluations() const { return ceil_div(rows_priced_, k_); }

 private:
  void find_nearest(RowSet queries, RowSet medoids, const NearestTargets& out);
  std::vector<Offer> price(Move move, RowSet queries, std::span<const std::int64_t> rows);
  steps::TwoNearest two_nearest() const;

  Engine& engine_;
  const RowList& members_;
  std::int64_t k_;
  RowNumbers medoids_;
  Buffer<std::int64_t> listed_medoids_;
  NearestBuffers nearest_;
  NearestBuffers found_;
  /// A count, and then the places and the numbers of the rows that AdmitMedoid lists.
  Buffer<std::int64_t> lost_;
  Buffer<std::int64_t> queries_;
  Buffer<std::int64_t> gains_;
  Buffer<std::int32_t> leaving_;
  /// The distances to the last few rows that were priced.
  Buffer<double> kept_;
  RowNumbers kept_rows_;
  /// Empty while they are out of date.
  std::vector<double> costs_;
  double total_ = 0;
  double unit_ = 0;
  std::int64_t rows_priced_ = 0;
};

}  // namespace covey
