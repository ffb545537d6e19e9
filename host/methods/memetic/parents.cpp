#include "host/methods/memetic/parents.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "host/methods/matching.hpp"
#include "kernels/steps/distance.hpp"

namespace covey {

Parents::Parents(std::span<const double> mother, std::span<const double> father, std::int64_t d)
    : mother_(mother), d_(d) {
  const auto before = [&](const double* a, const double* b) {
    return std::lexicographical_compare(a, a + d, b, b + d);
  };
  const auto sorted = [&](std::span<const double> values) {
    std::vector<const double*> centers;
    for (std::size_t i = 0; i < values.size(); i += d) centers.push_back(&values[i]);
    std::ranges::sort(centers, before);
    return centers;
  };
  const std::vector<const double*> hers = sorted(mother);
  const std::vector<const double*> his = sorted(father);
  std::ranges::set_difference(hers, his, std::back_inserter(only_hers_), before);
  std::ranges::set_difference(his, hers, std::back_inserter(only_his_), before);
}

std::vector<double> Parents::pooled(std::int64_t count, Uniforms& draws) const {
  std::vector<double> pool(mother_.begin(), mother_.end());
  if (only_his_.empty()) return pool;
  const double* middle = only_his_[draws.below(std::ssize(only_his_))];
  std::vector<std::pair<double, const double*>> offered;
  offered.reserve(only_his_.size());
  for (const double* center : only_his_)
    offered.emplace_back(squared_distance(center, middle, d_), center);
  std::ranges::sort(offered);
  offered.resize(std::min(count, std::ssize(offered)));
  for (const auto& [distance, center] : offered) pool.insert(pool.end(), center, center + d_);
  return pool;
}

std::vector<double> Parents::matched(Uniforms& draws) const {
  const std::int64_t count = std::ssize(only_hers_);
  const auto distance = [&](std::int64_t a, std::int64_t b) {
    return squared_distance(only_hers_[a], only_his_[b], d_);
  };
  // The matching asks for each distance many times.
  std::vector<double> table(count <= 1024 ? count * count : 0);
  for (std::int64_t i = 0; i < std::ssize(table); ++i) table[i] = distance(i / count, i % count);
  const std::vector<std::int64_t> partners =
      least_cost_matching(count, [&](std::int64_t a, std::int64_t b) {
        return table.empty() ? distance(a, b) : table[a * count + b];
      });
  std::vector<double> child(mother_.begin(), mother_.end());
  for (std::int64_t i = 0; i < count; ++i) {
    if (draws.next() < 0.5)
      std::copy_n(only_his_[partners[i]], d_, &child[only_hers_[i] - mother_.data()]);
  }
  return child;
}

}  // namespace covey
