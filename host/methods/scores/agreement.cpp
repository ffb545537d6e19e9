#include "host/methods/scores/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "host/methods/scores/heaviest_pairing.hpp"

namespace covey {
namespace {

std::int64_t count_filled(const std::vector<double>& sizes) {
  return std::ssize(sizes) - std::ranges::count(sizes, 0.0);
}

/// The mean of x ln(n x / (a b)) over the overlaps x of a random a rows of n with another b. The
/// hypergeometric terms are taken outward from the mode by their ratios, until they vanish.
double expected_term(double a, double b, double n) {
  const auto term = [&](double x) { return x > 0 ? x * std::log(n * x / (a * b)) : 0; };
  const auto ratio = [&](double x) { return (a - x) * (b - x) / ((x + 1) * (n - a - b + x + 1)); };
  constexpr double negligible = 1e-22;
  const double least = std::max(0.0, a + b - n);
  const double most = std::min(a, b);
  const double mode = std::clamp(std::floor((a + 1) * (b + 1) / (n + 2)), least, most);
  double total = 1;
  double sum = term(mode);
  for (double x = mode, chance = 1; x < most && chance > negligible;) {
    chance *= ratio(x++);
    total += chance;
    sum += chance * term(x);
  }
  for (double x = mode, chance = 1; x > least && chance > negligible;) {
    chance /= ratio(--x);
    total += chance;
    sum += chance * term(x);
  }
  return sum / total;
}

}  // namespace

Agreement::Agreement(const Labelling& truth, const Labelling& found,
                     std::span<const double> weights)
    : counts_(weights),
      cells_(overlaps(truth, found, weights)),
      class_sizes_(truth.count),
      cluster_sizes_(found.count) {
  for (Overlap& cell : cells_) {
    cell.weight *= counts_.per_weight;
    class_sizes_[cell.a] += cell.weight;
    cluster_sizes_[cell.b] += cell.weight;
    n_ += cell.weight;
  }
}

std::optional<double> Agreement::operator()(Score score) const {
  if (cells_.empty() || (score == Score::ami && !counts_.are_whole)) return std::nullopt;
  const std::int64_t fewer = std::min(count_filled(class_sizes_), count_filled(cluster_sizes_));
  if (fewer == std::ssize(cells_)) return 1;  // equal partitions
  if (fewer == 1 && score <= Score::ami) return 0;
  switch (score) {
    case Score::ari:
      return adjusted_rand();
    case Score::nmi:
      return mutual_information() / mean_entropy();
    case Score::ami: {
      const double expected = expected_mutual_information();
      return (mutual_information() - expected) / (mean_entropy() - expected);
    }
    case Score::purity:
      return purity();
    case Score::accuracy:
      return heaviest_pairing(cells_, std::ssize(class_sizes_), std::ssize(cluster_sizes_)) / n_;
    default:
      return f_measure();
  }
}

double Agreement::adjusted_rand() const {
  const auto add_pairs = [](long double sum, long double size) { return sum + size * (size - 1); };
  long double both = 0;
  for (const Overlap& cell : cells_) both = add_pairs(both, cell.weight);
  const auto classes = std::accumulate(class_sizes_.begin(), class_sizes_.end(), 0.0L, add_pairs);
  const auto clusters =
      std::accumulate(cluster_sizes_.begin(), cluster_sizes_.end(), 0.0L, add_pairs);
  const long double expected = classes * clusters / add_pairs(0, n_);
  return static_cast<double>((both - expected) / ((classes + clusters) / 2 - expected));
}

double Agreement::mutual_information() const {
  double sum = 0;
  for (const auto& [a, b, weight] : cells_) {
    sum += weight * std::log(n_ * weight / (class_sizes_[a] * cluster_sizes_[b]));
  }
  return std::max(sum / n_, 0.0);
}

double Agreement::expected_mutual_information() const {
  // n rows allow only about sqrt(2 n) different sizes.
  const auto tally = [](const std::vector<double>& sizes) {
    std::map<double, double> times;
    for (const double size : sizes) ++times[size];
    times.erase(0);
    return times;
  };
  const std::map<double, double> clusters = tally(cluster_sizes_);
  double sum = 0;
  for (const auto& [a, a_times] : tally(class_sizes_)) {
    for (const auto& [b, b_times] : clusters) sum += a_times * b_times * expected_term(a, b, n_);
  }
  return sum / n_;
}

double Agreement::mean_entropy() const {
  double sum = 0;
  for (const auto* sizes : {&class_sizes_, &cluster_sizes_}) {
    for (const double size : *sizes) sum -= size > 0 ? size * std::log(size / n_) : 0;
  }
  return sum / (2 * n_);
}

double Agreement::purity() const {
  std::vector<double> commonest(cluster_sizes_.size());
  for (const auto& [a, b, weight] : cells_) commonest[b] = std::max(commonest[b], weight);
  return std::accumulate(commonest.begin(), commonest.end(), 0.0) / n_;
}

double Agreement::f_measure() const {
  std::vector<double> best(class_sizes_.size());
  for (const auto& [a, b, weight] : cells_) {
    best[a] = std::max(best[a], 2 * weight / (class_sizes_[a] + cluster_sizes_[b]));
  }
  return std::inner_product(best.begin(), best.end(), class_sizes_.begin(), 0.0) / n_;
}

}  // namespace covey
