#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "covey/matrix.hpp"
#include "host/io/columns.hpp"
#include "host/io/term_table.hpp"
#include "kernels/memory_budget.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// How often each term occurs in each text. Terms are numbered in no set order.
class TermCounts {
 public:
  struct Totals {
    std::int64_t documents = 0;
    std::int64_t occurrences = 0;
  };

  /// Throws ResourceError if the counts outgrow the budget.
  TermCounts(const TextColumn& texts, const Threads& threads, const MemoryBudget& budget);

  const TermTable& terms() const { return terms_; }
  const Totals& totals(std::int32_t term) const { return totals_[term]; }
  /// The texts that are not UTF-8.
  std::int64_t damaged() const { return damaged_; }

  /// One sparse row of unit length for each text. Term t goes to columns[t], unless that is
  /// negative, as its count times that column's weight. The counts are freed on the way.
  Matrix weigh(std::span<const std::int32_t> columns, std::span<const double> weights,
               DType dtype) &&;

 private:
  struct Count {
    std::int32_t term;
    std::uint32_t times;
  };

  /// Texts that one thread counts.
  struct Block {
    std::int64_t first = 0;
    std::int64_t end = 0;
    int worker = 0;
    std::vector<Count> counts;
  };

  struct Worker;
  void count(const TextColumn& texts, Block& block, Worker& worker);

  const Threads& threads_;
  const MemoryBudget& budget_;
  std::vector<Block> blocks_;
  /// Each text's number of distinct terms.
  std::vector<std::int64_t> lengths_;
  /// By worker: from its own numbers, which its blocks hold, to those of `terms_`.
  std::vector<std::vector<std::int32_t>> renumbered_;
  TermTable terms_;
  std::vector<Totals> totals_;
  std::int64_t damaged_ = 0;
};

}  // namespace covey
