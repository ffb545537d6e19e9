#include "host/methods/scores/contingency.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace covey {
namespace {

template <class Numbers>
Labelling renumbered_with(std::span<const std::int32_t> labels, Numbers numbers_from_one) {
  Labelling result{Array<std::int32_t>(labels.size())};
  std::ranges::transform(labels, result.labels.begin(), [&](std::int32_t label) {
    if (label < 0) return -1;
    std::int32_t& number = numbers_from_one[label];
    if (number == 0) number = ++result.count;
    return number - 1;
  });
  return result;
}

template <class Add>
void for_shared_rows(const Labelling& first, const Labelling& second,
                     std::span<const double> weights, Add add) {
  for (std::size_t row = 0; row < first.labels.size(); ++row) {
    const std::int32_t a = first.labels[row];
    const std::int32_t b = second.labels[row];
    if ((a | b) >= 0) add(a, b, weights.empty() ? 1 : weights[row]);
  }
}

}  // namespace

Labelling renumbered(std::span<const std::int32_t> labels) {
  std::int32_t largest = 0;
  for (const std::int32_t label : labels) largest = std::max(largest, label);
  if (largest <= std::ssize(labels) + 1024) {
    return renumbered_with(labels, std::vector<std::int32_t>(largest + 1L));
  }
  return renumbered_with(labels, std::unordered_map<std::int32_t, std::int32_t>{});
}

std::vector<Overlap> overlaps(const Labelling& first, const Labelling& second,
                              std::span<const double> weights) {
  std::vector<Overlap> cells;
  const std::int64_t width = second.count;
  if (first.count * width <= 2 * std::ssize(first.labels) + 4096) {
    std::vector<double> table(first.count * width);
    for_shared_rows(first, second, weights,
                    [&](std::int32_t a, std::int32_t b, double w) { table[a * width + b] += w; });
    for (std::int32_t a = 0; a < first.count; ++a) {
      for (std::int32_t b = 0; b < width; ++b) {
        if (table[a * width + b] > 0) cells.push_back({a, b, table[a * width + b]});
      }
    }
    return cells;
  }
  std::vector<Overlap> rows;
  for_shared_rows(first, second, weights, [&](std::int32_t a, std::int32_t b, double w) {
    if (w > 0) rows.push_back({a, b, w});
  });
  std::ranges::stable_sort(rows, {}, [&](const Overlap& row) { return row.a * width + row.b; });
  for (const Overlap& row : rows) {
    if (cells.empty() || cells.back().a != row.a || cells.back().b != row.b) {
      cells.push_back({row.a, row.b});
    }
    cells.back().weight += row.weight;
  }
  return cells;
}

RowCounts::RowCounts(std::span<const double> weights) {
  double rows = 0;
  double total = 0;
  for (const double weight : weights) {
    are_whole = are_whole && weight == std::floor(weight);
    rows += weight > 0 ? 1 : 0;
    total += weight;
  }
  // Past this, doubles no longer count one by one.
  are_whole = are_whole && total < 0x1p53;
  if (!are_whole) per_weight = rows / total;
}

}  // namespace covey
