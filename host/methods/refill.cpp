#include "host/methods/refill.hpp"

#include <algorithm>
#include <numeric>

namespace covey {
namespace {

/// Hands out rows, the farthest first and equally far ones in order of content. Only those that
/// come near their turn are fetched.
class FarthestRows {
 public:
  FarthestRows(Engine& engine, std::span<const double> distances)
      : engine_(engine), distances_(distances) {
    const Rows& rows = engine.data().rows();
    heap_.reserve(rows.n);
    for (std::int32_t row = 0; row < rows.n; ++row) {
      if (rows.weight(row) > 0 && distances[row] > 0) heap_.push_back(row);
    }
    std::ranges::make_heap(heap_, {}, [&](std::int32_t row) { return distances[row]; });
  }

  struct Batch {
    FetchedRows rows;
    std::vector<std::int64_t> order;
  };

  bool empty() const { return heap_.empty(); }

  /// The next `count` rows, and all that are as far as the last of them.
  Batch take(std::int64_t count) {
    const auto distance = [&](std::int64_t row) { return distances_[row]; };
    std::vector<std::int64_t> numbers;
    while (!heap_.empty() &&
           (std::ssize(numbers) < count || distance(heap_.front()) == distance(numbers.back()))) {
      std::ranges::pop_heap(heap_, {}, distance);
      numbers.push_back(heap_.back());
      heap_.pop_back();
    }
    Batch batch{engine_.fetch(std::move(numbers))};
    batch.order.resize(batch.rows.size());
    std::iota(batch.order.begin(), batch.order.end(), 0);
    std::ranges::sort(batch.order, [&, &rows = batch.rows](std::int64_t a, std::int64_t b) {
      const auto order = distance(rows.number(b)) <=> distance(rows.number(a));
      return (order != 0 ? order : rows.compare(a, b)) < 0;
    });
    return batch;
  }

 private:
  Engine& engine_;
  std::span<const double> distances_;
  std::vector<std::int32_t> heap_;
};

}  // namespace

std::vector<steps::Refill> choose_refills(Engine& engine, std::int64_t k,
                                          std::span<const std::int32_t> labels,
                                          std::span<const double> distances) {
  const Rows& rows = engine.data().rows();
  std::vector<std::int64_t> counts(k);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) > 0) ++counts[labels[row]];
  }
  std::vector<std::int32_t> empty;
  for (std::int32_t cluster = 0; cluster < k; ++cluster) {
    if (counts[cluster] == 0) empty.push_back(cluster);
  }

  std::vector<steps::Refill> refills;
  for (FarthestRows farthest{engine, distances};
       refills.size() < empty.size() && !farthest.empty();) {
    const FarthestRows::Batch batch = farthest.take(2 * std::ssize(empty));
    std::int64_t last = -1;
    for (const std::int64_t i : batch.order) {
      if (refills.size() == empty.size()) break;
      const std::int64_t row = batch.rows.number(i);
      // Equal rows come one after another.
      const bool repeat = last >= 0 && batch.rows.compare_values(last, i) == 0;
      if (repeat || counts[labels[row]] == 1) continue;
      --counts[labels[row]];
      refills.push_back({.row = row, .label = empty[refills.size()]});
      last = i;
    }
  }
  return refills;
}

}  // namespace covey
