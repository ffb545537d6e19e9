#include "host/methods/refill.hpp"

#include <algorithm>

namespace covey {

std::vector<steps::Refill> choose_refills(const PreparedRows& data, std::int64_t k,
                                          std::span<const std::int32_t> labels,
                                          std::span<const double> distances) {
  const Rows& rows = data.rows();
  std::vector<std::int64_t> counts(k);
  std::vector<std::int32_t> heap;
  heap.reserve(rows.n);
  for (std::int32_t row = 0; row < rows.n; ++row) {
    if (rows.weight(row) == 0) continue;
    ++counts[labels[row]];
    if (distances[row] > 0) heap.push_back(row);
  }
  const auto nearer = [&](std::int32_t a, std::int32_t b) {
    return distances[a] != distances[b] ? distances[a] < distances[b] : data.compare(a, b) > 0;
  };
  std::ranges::make_heap(heap, nearer);

  std::vector<steps::Refill> refills;
  for (std::int32_t cluster = 0; cluster < k; ++cluster) {
    while (counts[cluster] == 0 && !heap.empty()) {
      std::ranges::pop_heap(heap, nearer);
      const std::int32_t row = heap.back();
      heap.pop_back();
      // Equal rows leave the heap one after another.
      const bool repeat = !refills.empty() && data.compare_values(refills.back().row, row) == 0;
      if (repeat || counts[labels[row]] == 1) continue;
      --counts[labels[row]];
      ++counts[cluster];
      refills.push_back({.row = row, .label = cluster});
    }
  }
  return refills;
}

}  // namespace covey
