#include "host/sweep/rank_tests.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

namespace covey {
namespace {

std::vector<std::size_t> ascending(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

struct Ranks {
  /// From 1. Values that tie share the mean of their places.
  std::vector<double> of;
  /// The sum of t^3 - t over the groups of t that tie.
  double ties = 0;
};

/// `sizes` holds the magnitude that each value's rounding is relative to.
Ranks ranks_of(std::span<const double> values, std::span<const double> sizes) {
  const std::vector<std::size_t> order = ascending(values);
  const auto tie = [&](std::size_t low, std::size_t high) {
    return values[high] - values[low] <=
           tie_tolerance * std::max(std::abs(sizes[low]), std::abs(sizes[high]));
  };
  Ranks ranks{std::vector<double>(values.size())};
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && tie(order[first], order[end])) ++end;
    for (std::size_t i = first; i < end; ++i) {
      ranks.of[order[i]] = static_cast<double>(first + end + 1) / 2;
    }
    const auto count = static_cast<double>(end - first);
    ranks.ties += count * count * count - count;
  }
  return ranks;
}

/// The chance that random signs give the positive ranks a sum of at most `sum`.
double exact_tail(const std::vector<double>& ranks, double sum) {
  std::vector<double> chance(std::lround(2 * sum) + 1);  // doubled ranks are whole
  chance[0] = 1;
  for (const double rank : ranks) {
    const std::int64_t step = std::lround(2 * rank);
    for (std::int64_t at = std::ssize(chance) - 1; at >= 0; --at) {
      chance[at] = (chance[at] + (at >= step ? chance[at - step] : 0)) / 2;
    }
  }
  return std::accumulate(chance.begin(), chance.end(), 0.0);
}

}  // namespace

Friedman friedman_test(const Samples& samples) {
  const auto k = static_cast<double>(samples.size());
  const auto n = static_cast<double>(samples.front().size());
  Friedman test{std::vector<double>(samples.size())};
  double ties = 0;
  std::vector<double> values(samples.size());
  for (std::size_t block = 0; block < samples.front().size(); ++block) {
    for (std::size_t i = 0; i < samples.size(); ++i) values[i] = samples[i][block];
    const Ranks ranks = ranks_of(values, values);
    std::ranges::transform(test.mean_ranks, ranks.of, test.mean_ranks.begin(), std::plus{});
    ties += ranks.ties;
  }
  double spread = 0;
  for (double& rank : test.mean_ranks) {
    rank /= n;
    spread += std::pow(rank - (k + 1) / 2, 2);
  }
  if (spread == 0) return test;
  test.statistic = 12 * n * spread / (k * (k + 1)) / (1 - ties / (n * k * (k * k - 1)));
  test.p = boost::math::gamma_q((k - 1) / 2, test.statistic / 2);
  return test;
}

Wilcoxon wilcoxon_test(std::span<const double> first, std::span<const double> second) {
  std::vector<double> gaps;
  std::vector<double> sizes;
  std::vector<bool> is_lower;
  for (std::size_t block = 0; block < first.size(); ++block) {
    const double gap = std::abs(first[block] - second[block]);
    const double size = std::max(std::abs(first[block]), std::abs(second[block]));
    if (gap <= tie_tolerance * size) continue;
    gaps.push_back(gap);
    sizes.push_back(size);
    is_lower.push_back(first[block] < second[block]);
  }
  Wilcoxon test;
  if (gaps.empty()) return test;
  const Ranks ranks = ranks_of(gaps, sizes);
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    (is_lower[i] ? test.lower : test.higher) += ranks.of[i];
  }
  const bool has_ties = ranks.ties > 0 || gaps.size() < first.size();
  if (first.size() <= (has_ties ? 13 : 50)) {
    test.p = std::min(1.0, 2 * exact_tail(ranks.of, std::min(test.lower, test.higher)));
    return test;
  }
  const auto n = static_cast<double>(gaps.size());
  const double variance = (n * (n + 1) * (2 * n + 1) - ranks.ties / 2) / 24;
  test.p = std::erfc(std::abs(test.lower - n * (n + 1) / 4) / std::sqrt(2 * variance));
  return test;
}

std::vector<double> holm_adjusted(std::span<const double> p) {
  std::vector<double> adjusted(p.size());
  double highest = 0;
  for (std::size_t left = p.size(); const std::size_t i : ascending(p)) {
    highest = std::max(highest, static_cast<double>(left--) * p[i]);
    adjusted[i] = std::min(1.0, highest);
  }
  return adjusted;
}

}  // namespace covey
