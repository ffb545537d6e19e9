#include "host/methods/spread.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/steps/row_steps.hpp"

namespace covey {
namespace {

std::vector<std::int64_t> sample_rows(Engine& engine) {
  constexpr std::int64_t wanted = 1024;
  const Rows& rows = engine.data().rows();
  std::vector<std::int64_t> sample;
  if (rows.n <= 2 * wanted) {
    for (std::int64_t row = 0; row < rows.n; ++row) {
      if (rows.weight(row) > 0) sample.push_back(row);
    }
    return sample;
  }
  // A much repeated row comes with all its copies, and may overflow the sample.
  const auto chosen = engine.allocate<std::int64_t>(8 * wanted);
  const auto found = engine.zeros<std::int64_t>(1);
  engine.for_each({steps::SampleByContent{
      .rows = engine.rows(),
      .unit = power_of_two(-std::ilogb(engine.magnitudes().largest)),
      .largest_hash = std::numeric_limits<std::uint64_t>::max() / rows.n * wanted,
      .capacity = chosen.size(),
      .found = found.data(),
      .chosen = chosen.data(),
  }});
  const std::int64_t count = engine.on_host(found)[0];
  if (count == 0 || count > chosen.size()) return {};
  const Array<std::int64_t> numbers = engine.download(chosen.data(), count);
  return {numbers.begin(), numbers.end()};
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Deviations and weights are counted in this many parts of their largest, so that they add up as
/// integers, in any order.
constexpr double grain = 0x1p16;

double column_variance(const std::vector<double>& values,
                       const std::vector<std::int64_t>& weights) {
  const double middle = median(values);
  std::vector<double> sizes(values.size());
  std::ranges::transform(values, sizes.begin(), [&](double x) { return std::abs(x - middle); });
  const double fence = 20 * median(sizes);
  if (fence == 0) return 0;
  std::int64_t total = 0;
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (sizes[i] > fence) continue;
    const auto deviation = static_cast<std::int64_t>((values[i] - middle) / fence * grain);
    total += weights[i];
    sum += weights[i] * deviation;
    squares += weights[i] * deviation * deviation;
  }
  if (total == 0) return 0;
  const auto mean = [&](std::int64_t of) {
    return static_cast<double>(of) / static_cast<double>(total);
  };
  return std::max(0.0, mean(squares) - mean(sum) * mean(sum)) * (fence / grain) * (fence / grain);
}

}  // namespace

double trimmed_variance(Engine& engine, std::span<const std::uint8_t> categorical) {
  // A column that is mostly zeros has no trimmed variance.
  if (engine.magnitudes().largest == 0 || engine.rows().is_sparse()) return 0;
  const FetchedRows sample = engine.fetch(sample_rows(engine));
  if (sample.size() == 0) return 0;
  double heaviest = 0;
  for (std::int64_t i = 0; i < sample.size(); ++i) heaviest = std::max(heaviest, sample.weight(i));
  std::vector<std::int64_t> weights(sample.size());
  for (std::int64_t i = 0; i < sample.size(); ++i) {
    weights[i] = static_cast<std::int64_t>(sample.weight(i) / heaviest * grain);
  }
  std::vector<double> column(sample.size());
  const std::int64_t d = engine.rows().d;
  double total = 0;
  std::int64_t counted = 0;
  for (std::int64_t f = 0; f < d; ++f) {
    if (!categorical.empty() && categorical[f] != 0) continue;
    ++counted;
    for (std::int64_t i = 0; i < sample.size(); ++i) column[i] = sample.at(i, f);
    total += column_variance(column, weights);
  }
  return counted > 0 ? total / static_cast<double>(counted) : 0;
}

}  // namespace covey
