#include "host/methods/ensembles/dsce.hpp"

#include "host/methods/ensembles/merging.hpp"

namespace covey {
namespace {

/// Groups of the members' clusters, merged by the correlation of their summed columns.
std::vector<std::int32_t> group_clusters(const MemberClusters& clusters, std::int64_t wanted,
                                         double threshold, std::span<const double> weights,
                                         const Threads& threads) {
  const std::int64_t count = clusters.count();
  const double total = weights.empty() ? static_cast<double>(clusters.rows())
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  const Array<double> covariances(count * count);
  std::ranges::fill(covariances, 0);
  const auto at = [&](std::int64_t a, std::int64_t b) -> double& {
    return covariances[a * count + b];
  };
  for (const auto& [a, b, shared] : clusters.shared_weights(weights, threads)) {
    at(a, b) = at(b, a) = shared;
  }
  std::vector<double> sizes(count);
  for (std::int64_t a = 0; a < count; ++a) sizes[a] = at(a, a);
  std::vector<double> inverse_spreads(count);
  const auto measure = [&](std::int64_t a) {
    inverse_spreads[a] = at(a, a) > 0 ? 1 / std::sqrt(at(a, a)) : 0;
  };
  for (std::int64_t a = 0; a < count; ++a) {
    for (std::int64_t b = 0; b < count; ++b) at(a, b) = total * at(a, b) - sizes[a] * sizes[b];
    measure(a);
  }
  const auto correlation = [&](std::int32_t a, std::int32_t b) {
    return at(a, b) * (inverse_spreads[a] * inverse_spreads[b]);
  };
  const auto join = [&](std::int32_t a, std::int32_t b) {
    const double variance = at(a, a) + 2 * at(a, b) + at(b, b);
    for (std::int64_t c = 0; c < count; ++c) at(c, a) = at(a, c) += at(b, c);
    at(a, a) = variance;
    measure(a);
  };
  return merge_groups(clusters.count(), wanted, threshold, correlation, join);
}

struct Vote {
  std::int32_t group = no_label;
  std::int32_t count = 0;
};

/// Calls take(row, the group with most of its votes). A negative group gets none.
template <class Take>
void count_votes(const MemberClusters& clusters, const std::vector<std::int32_t>& groups,
                 const Threads& threads, Take take) {
  threads.for_ranges(clusters.rows(), 1 << 14, [&](std::int64_t begin, std::int64_t end, int) {
    std::vector<std::int32_t> votes(groups.size());
    for (std::int64_t row = begin; row < end; ++row) {
      Vote best;
      clusters.of_row(row, [&](std::int32_t cluster) {
        const std::int32_t group = groups[cluster];
        if (group >= 0 && std::pair{++votes[group], -group} > std::pair{best.count, -best.group}) {
          best = {group, votes[group]};
        }
      });
      clusters.of_row(row, [&](std::int32_t cluster) { votes[std::max(groups[cluster], 0)] = 0; });
      take(row, best);
    }
  });
}

}  // namespace

Labelling dsce(const Members& members, std::optional<std::int64_t> k, const Ensemble& method,
               std::span<const double> weights, const Threads& threads) {
  const MemberClusters clusters{members};
  std::vector<std::int32_t> groups = group_clusters(
      clusters, k.value_or(1), k ? -HUGE_VAL : method.merge_threshold, weights, threads);
  std::vector<std::int32_t> labels(clusters.rows());
  if (!k) {
    const double needed = method.certainty_threshold * static_cast<double>(members.size());
    count_votes(clusters, groups, threads, [&](std::int64_t row, Vote vote) {
      labels[row] = vote.count > needed ? vote.group : no_label;
    });
    std::vector<bool> is_kept(groups.size());
    for (const std::int32_t group : labels) {
      if (group >= 0) is_kept[group] = true;
    }
    const bool keeps_any = std::ranges::count(is_kept, true) > 0;
    for (std::int32_t& group : groups) group = is_kept[group] || !keeps_any ? group : no_label;
  }
  count_votes(clusters, groups, threads,
              [&](std::int64_t row, Vote vote) { labels[row] = vote.group; });
  return renumbered(labels);
}

}  // namespace covey
