// Fuzzy clustering of categories. Every category of every feature has a slot, and a centroid holds
// its share of each. A hard centroid's shares are 0 or 1.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/random.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// The slots, laid out as in CategoryShares. One more, after them, stands for any other value.
struct CategorySlots {
  const std::int64_t* starts;
  const double* values;
  std::int64_t count;

  COVEY_HD std::int64_t find(std::int64_t feature, double value) const {
    std::int64_t low = starts[feature];
    std::int64_t size = starts[feature + 1] - low;
    if (size == 0) return count;
    for (; size > 1; size -= size / 2) low += values[low + size / 2] <= value ? size / 2 : 0;
    return values[low] == value ? low : count;
  }
};

/// Shares [sets, slots + 1, stride]. Those of the last slot, and of clusters past k, are 0.
struct CentroidBatch {
  /// Clusters that are worked on together.
  static constexpr int width = 4;

  double* shares = nullptr;
  std::int64_t sets = 1;
  std::int64_t slots = 0;
  std::int64_t k = 1;

  COVEY_HD std::int64_t stride() const { return round_up(k, width); }
  COVEY_HD std::int64_t set_size() const { return (slots + 1) * stride(); }
  COVEY_HD double* at(std::int64_t set) const { return shares + set * set_size(); }

  /// Calls visit(cluster, cost) for a row in these d slots.
  template <class Visit>
  COVEY_HD void costs(std::int64_t set, const std::int32_t* row, std::int64_t d,
                      Visit visit) const {
    for (std::int64_t first = 0; first < k; first += width) {
      const double* own = at(set) + first;
      double matched[width] = {};
      for (std::int64_t f = 0; f < d; ++f) {
        for (int i = 0; i < width; ++i) matched[i] += own[row[f] * stride() + i];
      }
      for (int i = 0; i < width; ++i) {
        if (first + i < k) visit(first + i, static_cast<double>(d) - matched[i]);
      }
    }
  }
};

/// What a pass adds up over the rows, each term times the row's weight. With memberships u:
struct PullLayout {
  std::int64_t stride;

  static constexpr std::int64_t cost = 0;     ///< u^m D, over all clusters
  static constexpr std::int64_t top = 1;      ///< the largest u
  static constexpr std::int64_t squares = 2;  ///< u^2, over all clusters
  static constexpr std::int64_t within = 4;   ///< [stride]: u^m D
  /// [stride]: u, and 1 where u is the largest.
  COVEY_HD std::int64_t share() const { return within + stride; }
  COVEY_HD std::int64_t members() const { return within + 2 * stride; }
  /// [slots + 1, stride]: u^m, for the rows in each slot.
  COVEY_HD std::int64_t pulls() const { return within + 3 * stride; }
};

/// A record for each run of rows, which is added up in order, so that no thread count changes it.
struct PullSums {
  double* words;  ///< [sets, parts, record_words]
  std::int64_t parts;
  std::int64_t record_words;
  /// Those in use: without the pulls, if the pass only scores.
  std::int64_t used_words;

  COVEY_HD double* record(std::int64_t set, std::int64_t part) const {
    return words + (set * parts + part) * record_words;
  }
};

/// How the memberships of nsga-fmc's children come about.
struct Crossing {
  /// Set s takes the rows from cuts[s] on from these centroids. Null if there is no crossing.
  CentroidBatch others;
  const std::int64_t* cuts = nullptr;
  double mutation_rate = 0;
  Random random;
  std::int64_t first_set = 0;
  std::int64_t round = 0;
};

namespace steps {

/// out[i, f] is the slot of row first + i.
struct FindSlots {
  Rows rows;
  CategorySlots slots;
  std::int64_t first;
  std::int64_t count;
  std::int32_t* out;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD std::int64_t cost() const { return 4 * rows.d; }
  COVEY_HD void operator()(std::int64_t i) const {
    for (std::int64_t f = 0; f < rows.d; ++f) {
      out[i * rows.d + f] = static_cast<std::int32_t>(slots.find(f, rows.at(first + i, f)));
    }
  }
};

/// out[i, c] is the cost at centroid c of the row in slots[i].
struct CostsByShares {
  CentroidBatch centroids;
  const std::int32_t* slots;
  std::int64_t count;
  std::int64_t d;
  double* out;

  COVEY_HD std::int64_t size() const { return count; }
  COVEY_HD std::int64_t cost() const { return d * centroids.k; }
  COVEY_HD void operator()(std::int64_t i) const {
    centroids.costs(0, slots + i * d, d,
                    [&](std::int64_t c, double cost) { out[i * centroids.k + c] = cost; });
  }
};

/// Finds every row's memberships and folds them into the sums, keeping nothing for a row.
struct PullCentroids {
  static constexpr int width = CentroidBatch::width;

  Rows rows;
  const std::int32_t* slots;  ///< [n, d]
  CentroidBatch centroids;
  double m;
  /// 1 / (m - 1), where that is a small whole number, and else 0.
  int whole_power;
  const std::uint8_t* idle;  ///< [sets]
  Crossing crossing;
  PullSums sums;
  double* scratch;  ///< [sets, parts, 2, stride]

  COVEY_HD std::int64_t size() const { return centroids.sets * sums.parts; }
  COVEY_HD std::int64_t cost() const {
    return ceil_div(rows.n, sums.parts) * (rows.d + 16) * centroids.k;
  }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / sums.parts;
    const std::int64_t part = i % sums.parts;
    if (idle[set] != 0) return;
    const PullLayout layout{centroids.stride()};
    double* record = sums.record(set, part);
    for (std::int64_t word = 0; word < sums.used_words; ++word) record[word] = 0;
    double* costs = scratch + 2 * i * layout.stride;
    double* pulls = costs + layout.stride;
    for (std::int64_t c = 0; c < layout.stride; ++c) pulls[c] = 0;
    Uniforms random{crossing.random, crossing.first_set + set, crossing.round, part};
    const std::int64_t end = (part + 1) * rows.n / sums.parts;
    for (std::int64_t row = part * rows.n / sums.parts; row < end; ++row) {
      const double weight = rows.weight(row);
      if (weight == 0) continue;
      const std::int32_t* own = slots + row * rows.d;
      if (crossing.mutation_rate > 0 && random.next() < crossing.mutation_rate) {
        draw_pulls(random, weight, pulls);
      } else {
        CentroidBatch source = centroids;
        if (crossing.cuts != nullptr && row >= crossing.cuts[set])
          source.shares = crossing.others.shares;
        source.costs(set, own, rows.d, [&](std::int64_t c, double cost) { costs[c] = cost; });
        share_out(costs, weight, pulls, record);
      }
      if (sums.used_words > layout.pulls()) add_pulls(own, pulls, record + layout.pulls());
    }
  }

  COVEY_HD double closeness(double ratio) const {
    if (whole_power == 0) return pow(ratio, 1 / (m - 1));
    double power = 1;
    for (int left = whole_power; left > 0; left /= 2, ratio *= ratio)
      power *= left % 2 == 1 ? ratio : 1;
    return power;
  }

  /// With r = least D / D and q = r^(1 / (m - 1)), u is q / Q and u^m is q r / Q^m: one power a
  /// row.
  COVEY_HD void share_out(const double* costs, double weight, double* pulls, double* record) const {
    const PullLayout layout{centroids.stride()};
    std::int64_t nearest = 0;
    for (std::int64_t c = 1; c < centroids.k; ++c)
      nearest = costs[c] < costs[nearest] ? c : nearest;
    const double least = costs[nearest];
    const auto ratio = [&](std::int64_t c) { return costs[c] == least ? 1 : least / costs[c]; };
    double total = 0;
    for (std::int64_t c = 0; c < centroids.k; ++c) total += pulls[c] = closeness(ratio(c));
    const double top = 1 / total;
    const double top_pull = weight * pow(top, m);
    for (std::int64_t c = 0; c < centroids.k; ++c) {
      const double membership = pulls[c] * top;
      pulls[c] *= ratio(c) * top_pull;
      record[PullLayout::within + c] += pulls[c] * costs[c];
      record[layout.share() + c] += weight * membership;
      record[PullLayout::squares] += weight * membership * membership;
    }
    record[PullLayout::cost] += top_pull * total * least;
    record[PullLayout::top] += weight * top;
    record[layout.members() + nearest] += weight;
  }

  COVEY_HD void draw_pulls(Uniforms& random, double weight, double* pulls) const {
    double total = 0;
    for (std::int64_t c = 0; c < centroids.k; ++c) total += pulls[c] = 1 - random.next();
    for (std::int64_t c = 0; c < centroids.k; ++c) pulls[c] = weight * pow(pulls[c] / total, m);
  }

  COVEY_HD void add_pulls(const std::int32_t* own, const double* pulls, double* table) const {
    for (std::int64_t first = 0; first < centroids.k; first += width) {
      double some[width];
      for (int i = 0; i < width; ++i) some[i] = pulls[first + i];
      for (std::int64_t f = 0; f < rows.d; ++f) {
        double* sum = table + own[f] * centroids.stride() + first;
        for (int i = 0; i < width; ++i) sum[i] += some[i];
      }
    }
  }
};

/// Adds the parts' records into totals [sets, record_words], and lists each set's cost.
struct JoinPulls {
  static constexpr int width = CentroidBatch::width;

  PullSums sums;
  std::int64_t sets;
  const std::uint8_t* idle;
  double* totals;
  double* costs;

  COVEY_HD std::int64_t size() const { return sets * sums.used_words / width; }
  COVEY_HD std::int64_t cost() const { return sums.parts; }
  COVEY_HD void operator()(std::int64_t item) const {
    const std::int64_t set = item * width / sums.used_words;
    const std::int64_t first = item * width % sums.used_words;
    if (idle[set] != 0) return;
    double total[width] = {};
    for (std::int64_t part = 0; part < sums.parts; ++part) {
      for (int i = 0; i < width; ++i) total[i] += sums.record(set, part)[first + i];
    }
    for (int i = 0; i < width; ++i) totals[set * sums.record_words + first + i] = total[i];
    if (first == PullLayout::cost) costs[set] = total[0];
  }
};

/// Gives each category its share of the pulls or, if `hard`, all to the first of the greatest. A
/// centroid that nothing pulls stays.
struct MoveCentroids {
  CentroidBatch centroids;
  const std::int64_t* starts;
  std::int64_t d;
  const double* totals;
  std::int64_t record_words;
  const std::uint8_t* idle;
  bool hard;

  COVEY_HD std::int64_t size() const { return centroids.sets * d * centroids.k; }
  COVEY_HD std::int64_t cost() const { return 4 * ceil_div(centroids.slots, d); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / centroids.k / d;
    const std::int64_t f = i / centroids.k % d;
    if (idle[set] != 0) return;
    const std::int64_t stride = centroids.stride();
    const double* pulls =
        totals + set * record_words + PullLayout{stride}.pulls() + i % centroids.k;
    double* shares = centroids.at(set) + i % centroids.k;
    double total = 0;
    std::int64_t best = starts[f];
    for (std::int64_t slot = starts[f]; slot < starts[f + 1]; ++slot) {
      total += pulls[slot * stride];
      best = pulls[slot * stride] > pulls[best * stride] ? slot : best;
    }
    for (std::int64_t slot = starts[f]; slot < starts[f + 1] && total > 0; ++slot) {
      shares[slot * stride] = hard ? (slot == best ? 1 : 0) : pulls[slot * stride] / total;
    }
  }
};

}  // namespace steps
}  // namespace covey
