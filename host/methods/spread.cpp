#include "host/methods/spread.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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

double column_variance(const std::vector<double>& values, const std::vector<double>& weights) {
  const double middle = median(values);
  std::vector<double> sizes(values.size());
  std::ranges::transform(values, sizes.begin(), [&](double x) { return std::abs(x - middle); });
  const double fence = 20 * median(sizes);
  double total = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (sizes[i] > fence) continue;
    total += weights[i];
    sum += weights[i] * (values[i] - middle);
    squares += weights[i] * sizes[i] * sizes[i];
  }
  return std::max(0.0, squares / total - (sum / total) * (sum / total));
}

}  // namespace

double trimmed_variance(Engine& engine) {
  if (engine.magnitudes().largest == 0) return 0;
  const FetchedRows sample = engine.fetch(sample_rows(engine));
  if (sample.size() == 0) return 0;
  // In order of content, so that the sums below do not depend on the order of the rows.
  std::vector<std::int64_t> order(sample.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](auto a, auto b) { return sample.compare(a, b) < 0; });

  std::vector<double> weights(order.size());
  std::ranges::transform(order, weights.begin(), [&](auto i) { return sample.weight(i); });
  std::vector<double> column(order.size());
  const std::int64_t d = engine.rows().d;
  double total = 0;
  for (std::int64_t f = 0; f < d; ++f) {
    std::ranges::transform(order, column.begin(), [&](auto i) { return sample.at(i, f); });
    total += column_variance(column, weights);
  }
  return total / static_cast<double>(d);
}

}  // namespace covey
