#include "host/run/dominance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "host/options/words.hpp"

namespace covey {
namespace {

struct Sums {
  double weight = 0;
  double values = 0;
  double squares = 0;
};

// Taken about the first row, which keeps large offsets from cancelling.
Sums column_sums(const MatrixView& rows, std::span<const double> weights, std::int64_t col,
                 std::int64_t begin, std::int64_t end, Sums sums) {
  const double origin = rows(0, col);
  for (std::int64_t row = begin; row < end; ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    const double value = rows(row, col) - origin;
    sums = {sums.weight + weight, sums.values + weight * value,
            sums.squares + weight * value * value};
  }
  return sums;
}

// One rounded pass. The exact `column_moments` takes three, and longer than many a fit.
std::vector<double> rough_variances(const Dataset& data, const Threads& threads) {
  const std::int64_t cols = data.matrix.cols;
  std::vector<Sums> by_worker(threads.count() * cols);
  constexpr std::int64_t cells_in_cache = 1 << 15;
  threads.for_ranges(data.matrix.rows, std::max<std::int64_t>(cells_in_cache / cols, 16),
                     [&](std::int64_t begin, std::int64_t end, int worker) {
                       for (std::int64_t col = 0; col < cols; ++col) {
                         Sums& sums = by_worker[worker * cols + col];
                         sums = column_sums(data.matrix, data.weights, col, begin, end, sums);
                       }
                     });
  std::vector<double> variances(cols);
  for (std::int64_t col = 0; col < cols; ++col) {
    Sums all;
    for (int worker = 0; worker < threads.count(); ++worker) {
      const Sums& sums = by_worker[worker * cols + col];
      all = {all.weight + sums.weight, all.values + sums.values, all.squares + sums.squares};
    }
    const double mean = all.values / all.weight;
    variances[col] = std::max(all.squares / all.weight - mean * mean, 0.0);
  }
  return variances;
}

}  // namespace

std::string scaling_advice(const Dataset& data, const Threads& threads) {
  if (data.matrix.is_sparse()) return "";
  if (data.schema.categorical().size() == data.features.size()) return "";
  std::vector<double> variances = rough_variances(data, threads);
  for (const std::int64_t feature : data.schema.categorical()) variances[feature] = 0;
  const auto widest = std::ranges::max_element(variances);
  const double largest = std::exchange(*widest, 0);
  const double rest = std::accumulate(variances.begin(), variances.end(), 0.0);
  const auto others =
      std::ranges::count_if(variances, [](double variance) { return variance > 0; });
  const double share = largest / (largest + rest);
  // Among few columns a large share is no sign of different units, but ten times the spread is.
  const bool drowns =
      others > 0 && share >= 0.9 && largest >= 100 * rest / static_cast<double>(others);
  if (!drowns) return "";
  return fmt::format(
      "column {} holds {:.1f}% of the variance, so the others hardly count; if they should, use "
      "--scale standard",
      in_quotes(data.features[widest - variances.begin()]), std::min(100 * share, 99.9));
}

}  // namespace covey
