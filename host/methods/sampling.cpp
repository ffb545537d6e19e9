#include "host/methods/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace covey {

std::vector<std::int64_t> sample_evenly(const Rows& rows, std::int64_t count, Random random) {
  std::int64_t left = rows.n;
  if (rows.weights != nullptr) left -= std::count(rows.weights, rows.weights + rows.n, 0.0);
  std::vector<std::int64_t> chosen;
  chosen.reserve(std::min(count, left));
  Uniforms uniforms{random, 0, 0, 0};
  for (std::int64_t row = 0; left > 0 && std::ssize(chosen) < count; ++row) {
    if (rows.weight(row) == 0) continue;
    if (uniforms.below(left--) < count - std::ssize(chosen)) chosen.push_back(row);
  }
  return chosen;
}

std::span<const double> weights_of(const Rows& rows) {
  return {rows.weights, rows.weights != nullptr ? static_cast<std::size_t>(rows.n) : 0};
}

std::vector<double> weights_of(const Rows& rows, std::span<const std::int64_t> numbers) {
  std::vector<double> weights(rows.weights != nullptr ? numbers.size() : 0);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = rows.weights[numbers[i]];
  return weights;
}

WeightedDraws::WeightedDraws(const Rows& rows) : n_(rows.n) {
  if (rows.weights == nullptr) return;
  running_totals_.resize(rows.n);
  std::partial_sum(rows.weights, rows.weights + rows.n, running_totals_.begin());
}

std::vector<std::int64_t> WeightedDraws::draw(std::int64_t count, Random random,
                                              std::int64_t round) const {
  std::vector<std::int64_t> drawn(count);
  for (std::int64_t i = 0; i < count; ++i) {
    if (running_totals_.empty()) {
      drawn[i] = pick_below(random.bits(0, round, i), n_);
    } else {
      const double target = random.uniform(0, round, i) * std::nextafter(running_totals_.back(), 0);
      drawn[i] = std::ranges::upper_bound(running_totals_, target) - running_totals_.begin();
    }
  }
  return drawn;
}

}  // namespace covey
