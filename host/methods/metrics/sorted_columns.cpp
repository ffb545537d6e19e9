#include "host/methods/metrics/sorted_columns.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace covey {
namespace {

/// For whole numbers that span no more than there are of them, as the indices of categories do.
bool sort_by_counting(const FetchedRows& rows, std::span<const double> values, double low,
                      double high, SortedColumn& column) {
  if (high - low > static_cast<double>(values.size())) return false;
  const auto bin = [&](double value) { return static_cast<std::int64_t>(value - low); };
  std::vector<std::int32_t> places(bin(high) + 1);
  for (const double value : values) {
    if (low + static_cast<double>(bin(value)) != value) return false;
    ++places[bin(value)];
  }
  std::int32_t end = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::int32_t count = std::exchange(places[i], end);
    if (count == 0) continue;
    column.values.push_back(low + static_cast<double>(i));
    column.ends.push_back(end += count);
  }
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    column.rows[places[bin(values[i])]++] = static_cast<std::int32_t>(rows.number(i));
  }
  return true;
}

void sort_by_comparing(const FetchedRows& rows, std::span<const double> values,
                       SortedColumn& column) {
  struct Entry {
    double value;
    std::int32_t row;
  };
  std::vector<Entry> entries(rows.size());
  for (std::int64_t i = 0; i < rows.size(); ++i)
    entries[i] = {values[i], static_cast<std::int32_t>(rows.number(i))};
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return a.value < b.value; });
  for (std::int32_t i = 0; i < rows.size(); ++i) {
    column.rows[i] = entries[i].row;
    if (i + 1 < rows.size() && entries[i + 1].value == entries[i].value) continue;
    column.values.push_back(entries[i].value + 0.0);
    column.ends.push_back(i + 1);
  }
}

/// Keeps its memory from one feature to the next.
struct Sorter {
  std::vector<double> values;
  SortedColumn column;

  void sort(const FetchedRows& rows, std::int64_t feature) {
    values.resize(rows.size());
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::int64_t i = 0; i < rows.size(); ++i) {
      const double value = values[i] = rows.at(i, feature);
      low = std::min(low, value);
      high = std::max(high, value);
    }
    column.rows.resize(rows.size());
    column.values.clear();
    column.ends.clear();
    if (!sort_by_counting(rows, values, low, high, column)) sort_by_comparing(rows, values, column);
  }
};

}  // namespace

void for_sorted_columns(Engine& engine, std::span<const std::int64_t> features, bool may_stop,
                        const std::function<void(std::int64_t, const SortedColumn&)>& visit) {
  if (features.empty()) return;
  const Rows& all = engine.data().rows();
  std::vector<std::int64_t> numbers;
  numbers.reserve(all.n);
  for (std::int64_t row = 0; row < all.n; ++row) {
    if (all.weight(row) > 0) numbers.push_back(row);
  }
  const FetchedRows rows = engine.fetch(std::move(numbers));
  const Threads threads{engine.compute().threads};
  const bool is_limited = engine.compute().memory_limit > 0;
  std::vector<Sorter> sorters(std::min(threads.count(), is_limited ? 1 : 8));
  // Never touched: it counts the numbers and the sorter against the limit.
  const auto charge =
      engine.allocate<std::byte>(is_limited && engine.gpu() < 0 ? 48 * rows.size() : 0);
  for (std::size_t first = 0; first < features.size(); first += sorters.size()) {
    if (may_stop && engine.must_stop()) return;
    const auto some = features.subspan(first, std::min(sorters.size(), features.size() - first));
    threads.for_ranges(std::ssize(some), ceil_div(4096, rows.size()),
                       [&](std::int64_t begin, std::int64_t end, int) {
                         for (std::int64_t i = begin; i < end; ++i) sorters[i].sort(rows, some[i]);
                       });
    for (std::size_t i = 0; i < some.size(); ++i) visit(some[i], sorters[i].column);
    engine.report({.stage = "sorting",
                   .done = static_cast<std::int64_t>(first + some.size()),
                   .total = std::ssize(features)});
  }
}

}  // namespace covey
