// Seeding and Lloyd's assignment under the metrics that no primitive measures.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/lloyd_steps.hpp"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/metric_costs.hpp"

namespace covey {

/// Sums that each run of rows keeps for itself, so that none is contended. A record holds the rows
/// that have just moved, the limbs of the exact cost, and then each cluster's ClusterSums.
struct PartTotals {
  static constexpr std::int64_t moved_word = 0;
  static constexpr std::int64_t first_cost_word = 1;
  static constexpr std::int64_t first_cluster_word = first_cost_word + ExactSum::limbs;

  std::int64_t* words;  ///< [sets, parts, record_words]
  std::int64_t parts;
  std::int64_t record_words;

  COVEY_HD std::int64_t* record(std::int64_t set, std::int64_t part) const {
    return words + (set * parts + part) * record_words;
  }
};

namespace steps {

/// Assign, which also keeps each row's cost. Both outputs are [sets, n].
struct LabelByMetric {
  MetricCosts costs;
  const AssignTally* tallies;
  std::int32_t* labels;
  double* least;

  COVEY_HD std::int64_t size() const { return costs.rows.n; }
  COVEY_HD std::int64_t cost() const { return costs.centers.shape.sets * costs.cost(); }
  COVEY_HD void operator()(std::int64_t row) const {
    for (std::int64_t set = 0; set < costs.centers.shape.sets; ++set) {
      if (tallies[set].idle != 0) continue;
      std::int64_t label = 0;
      double found = HUGE_VAL;
      costs(row, set, [&](std::int64_t c, double cost) {
        label = cost < found ? c : label;
        found = cost < found ? cost : found;
      });
      labels[set * costs.rows.n + row] = static_cast<std::int32_t>(label);
      least[set * costs.rows.n + row] = found;
    }
  }
};

/// Brings each part's totals up to date with `labels`. Of the rows' values, they sum `features`.
struct TotalParts {
  Rows rows;
  std::int64_t sets;
  const AssignTally* tallies;
  const std::int32_t* labels;
  const double* least;
  /// [sets, n]: the labels that the totals stand for, at first `no_label`.
  std::int32_t* counted;
  ClusterSums layout;
  const std::int64_t* features;  ///< [layout.d]
  PartTotals totals;

  COVEY_HD std::int64_t size() const { return sets * totals.parts; }
  COVEY_HD std::int64_t cost() const { return 8 * ceil_div(rows.n, totals.parts); }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / totals.parts;
    const std::int64_t part = i % totals.parts;
    if (tallies[set].idle != 0) return;
    std::int64_t* record = totals.record(set, part);
    for (std::int64_t word = 0; word < PartTotals::first_cluster_word; ++word) record[word] = 0;
    const std::int64_t end = (part + 1) * rows.n / totals.parts;
    for (std::int64_t row = part * rows.n / totals.parts; row < end; ++row) {
      const std::int64_t at = set * rows.n + row;
      if (rows.weight(row) == 0) continue;
      ExactSum::grid().split<true>(rows.weight(row) * least[at], [&](int limb, std::int64_t digit) {
        record[PartTotals::first_cost_word + limb] += digit;
      });
      if (labels[at] == counted[at]) continue;
      ++record[PartTotals::moved_word];
      move_row(row, counted[at], labels[at], record + PartTotals::first_cluster_word);
      counted[at] = labels[at];
    }
  }

  COVEY_HD void move_row(std::int64_t row, std::int64_t from, std::int64_t to,
                         std::int64_t* sums) const {
    const auto add = [&](std::int64_t word, std::int64_t digit) {
      sums[to * layout.record_words() + word] += digit;
      if (from >= 0) sums[from * layout.record_words() + word] -= digit;
    };
    layout.split_weight(rows.weight(row), add);
    for (std::int64_t f = 0; f < layout.d; ++f) {
      layout.split_value(rows.weight(row), rows.at(row, features[f]), f, add);
    }
  }
};

/// Adds the parts up, into the sums and tallies that Assign would have left.
struct JoinParts {
  Lloyd lloyd;
  PartTotals totals;
  ExactSum* costs;  ///< [sets]: those of the last join

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.sets * totals.record_words; }
  COVEY_HD std::int64_t cost() const { return totals.parts; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / totals.record_words;
    const std::int64_t word = i % totals.record_words;
    if (!lloyd.moves(set)) return;
    std::int64_t sum = 0;
    for (std::int64_t part = 0; part < totals.parts; ++part) sum += totals.record(set, part)[word];
    if (word == PartTotals::moved_word) {
      lloyd.tallies[set].moved = sum;
    } else if (word < PartTotals::first_cluster_word) {
      const std::int64_t limb = word - PartTotals::first_cost_word;
      lloyd.tallies[set].gain.limb[limb] = costs[set].limb[limb] - sum;
      costs[set].limb[limb] = sum;
    } else {
      lloyd.sums.record(set * lloyd.centers.shape.k)[word - PartTotals::first_cluster_word] = sum;
    }
  }
};

/// TryCandidates, as [sets, parts, candidates]. The gains must come in as zeros.
struct TryByMetric {
  MetricCosts candidates;
  const double* nearest;
  const double* peaks;
  std::int64_t parts;
  std::int64_t* gains;

  COVEY_HD std::int64_t size() const { return candidates.centers.shape.sets * parts; }
  COVEY_HD std::int64_t cost() const {
    return ceil_div(candidates.rows.n, parts) * candidates.cost();
  }
  COVEY_HD void operator()(std::int64_t i) const {
    const Rows& rows = candidates.rows;
    const std::int64_t set = i / parts;
    const MassScale scale{peaks[set]};
    std::int64_t* own = gains + i * candidates.centers.shape.k;
    const std::int64_t end = (i % parts + 1) * rows.n / parts;
    for (std::int64_t row = i % parts * rows.n / parts; row < end; ++row) {
      const double before = nearest[set * rows.n + row];
      const double weight = rows.weight(row);
      candidates(row, set, [&](std::int64_t trial, double cost) {
        own[trial] += scale.mass(weight * (before - (cost < before ? cost : before)));
      });
    }
  }
};

/// From gains [sets, parts, candidates], which it clears, to totals [sets, candidates].
struct JoinGains {
  Shape shape;
  std::int64_t parts;
  std::int64_t* gains;
  std::int64_t* totals;

  COVEY_HD std::int64_t size() const { return shape.centers(); }
  COVEY_HD std::int64_t cost() const { return parts; }
  COVEY_HD void operator()(std::int64_t i) const {
    std::int64_t total = 0;
    for (std::int64_t part = 0; part < parts; ++part) {
      std::int64_t& gain = gains[(i / shape.k * parts + part) * shape.k + i % shape.k];
      total += gain;
      gain = 0;
    }
    totals[i] = total;
  }
};

/// Lowers `nearest` [sets, n] to the cost at each set's winning candidate, or at first sets it.
struct AdoptByMetric {
  MetricCosts candidates;
  const std::int32_t* winners;
  bool is_first;
  double* nearest;

  COVEY_HD std::int64_t size() const { return candidates.rows.n; }
  COVEY_HD std::int64_t cost() const { return candidates.centers.shape.sets * candidates.cost(); }
  COVEY_HD void operator()(std::int64_t row) const {
    for (std::int64_t set = 0; set < candidates.centers.shape.sets; ++set) {
      double found = 0;
      candidates(row, set, [&](std::int64_t trial, double cost) {
        found = trial == winners[set] ? cost : found;
      });
      double& least = nearest[set * candidates.rows.n + row];
      least = is_first || found < least ? found : least;
    }
  }
};

}  // namespace steps
}  // namespace covey
