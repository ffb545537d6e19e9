#include "host/io/term_counts.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "host/io/table.hpp"
#include "host/io/tokenizer.hpp"
#include "kernels/sparse_matrix.hpp"

namespace covey {

struct alignas(64) TermCounts::Worker {
  struct Seen {
    Totals totals;
    /// The last text that held the term, and where its count is.
    std::int64_t text = -1;
    std::size_t place = 0;
  };

  Tokenizer tokenizer;
  TermTable terms;
  std::vector<Seen> seen;
  std::vector<Count> counts;
  std::int64_t damaged = 0;
};

void TermCounts::count(const TextColumn& texts, Block& block, Worker& worker) {
  std::vector<Count>& counts = worker.counts;
  counts.clear();
  for (std::int64_t text = block.first; text < block.end; ++text) {
    for (const std::string_view term : worker.tokenizer.split(texts[text])) {
      const std::int32_t number = worker.terms.add(term);
      if (number == std::ssize(worker.seen)) worker.seen.emplace_back();
      Worker::Seen& seen = worker.seen[number];
      if (seen.text != text) {
        seen = {{seen.totals.documents + 1, seen.totals.occurrences}, text, counts.size()};
        counts.push_back({number, 0});
        ++lengths_[text];
      }
      ++counts[seen.place].times;
      ++seen.totals.occurrences;
    }
    worker.damaged += worker.tokenizer.met_bad_bytes() ? 1 : 0;
  }
  block.counts = counts;
}

TermCounts::TermCounts(const TextColumn& texts, const Threads& threads, const MemoryBudget& budget)
    : threads_(threads), budget_(budget), lengths_(texts.size()) {
  for (std::int64_t text = 0, bytes = block_bytes; text < texts.size(); ++text) {
    if (bytes >= block_bytes / 4) {
      blocks_.push_back({.first = text});
      bytes = 0;
    }
    bytes += std::ssize(texts[text]);
    blocks_.back().end = text + 1;
  }
  std::vector<Worker> workers(threads.count());
  std::atomic<std::int64_t> held = std::ssize(texts.text);
  threads.for_ranges(std::ssize(blocks_), 1, [&](std::int64_t i, std::int64_t, int worker) {
    constexpr std::int64_t term_bytes = 96;
    const std::int64_t known = workers[worker].terms.size();
    blocks_[i].worker = worker;
    count(texts, blocks_[i], workers[worker]);
    budget.require(held += std::ssize(blocks_[i].counts) * std::int64_t{sizeof(Count)} +
                           (workers[worker].terms.size() - known) * term_bytes);
  });

  for (Worker& worker : workers) {
    std::vector<std::int32_t>& numbers = renumbered_.emplace_back();
    for (std::int32_t own = 0; own < worker.terms.size(); ++own) {
      numbers.push_back(terms_.add(worker.terms[own]));
      totals_.resize(terms_.size());
      totals_[numbers.back()].documents += worker.seen[own].totals.documents;
      totals_[numbers.back()].occurrences += worker.seen[own].totals.occurrences;
    }
    damaged_ += worker.damaged;
    worker = {};
  }
}

Matrix TermCounts::weigh(std::span<const std::int32_t> columns, std::span<const double> weights,
                         DType dtype) && {
  for (std::vector<std::int32_t>& numbers : renumbered_) {
    for (std::int32_t& number : numbers) number = columns[number];
  }
  const auto for_blocks = [&](auto visit) {
    threads_.for_ranges(std::ssize(blocks_), 1,
                        [&](std::int64_t i, std::int64_t, int) { visit(blocks_[i]); });
  };
  std::atomic<std::int64_t> stored = 0;
  for_blocks([&](Block& block) {
    const std::vector<std::int32_t>& column_of = renumbered_[block.worker];
    auto read = block.counts.begin();
    auto kept = read;
    for (std::int64_t text = block.first; text < block.end; ++text) {
      const auto first = kept;
      for (const auto end = read + lengths_[text]; read != end; ++read) {
        if (column_of[read->term] >= 0) *kept++ = {column_of[read->term], read->times};
      }
      std::ranges::sort(first, kept, {}, &Count::term);
      lengths_[text] = kept - first;
    }
    stored += kept - block.counts.begin();
  });

  budget_.require(sparse_bytes(std::ssize(lengths_), stored, dtype) +
                  stored * std::int64_t{sizeof(Count)});
  const SparseBuilder rows{dtype, lengths_, std::ssize(weights)};
  for_blocks([&](Block& block) {
    const std::vector<Count> counts = std::move(block.counts);
    const auto value = [&](const Count& count) { return count.times * weights[count.term]; };
    for (std::int64_t text = block.first; text < block.end; ++text) {
      std::int64_t place = rows.start(text);
      const auto own = std::span{counts}.subspan(place - rows.start(block.first), lengths_[text]);
      double squares = 0;
      for (const Count& count : own) squares += value(count) * value(count);
      const double length = std::sqrt(squares);
      for (const Count& count : own) rows.set(place++, count.term, value(count) / length);
    }
  });
  return rows.matrix();
}

}  // namespace covey
