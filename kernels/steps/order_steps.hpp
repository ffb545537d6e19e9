// Each cluster's exact weighted medians and modes. The rows are sorted once by each feature, and
// that order is cut into pieces. An iteration weighs every cluster in every piece, and then looks
// only into the pieces that can hold an answer. So no table grows with the number of values.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/lloyd_steps.hpp"

namespace covey {

/// What a centre takes of a feature.
enum class Statistic : std::uint8_t { mean, median, mode };

struct Piece {
  /// Places in OrderedRows::order.
  std::int64_t begin;
  std::int64_t end;
  /// For modes: whether all its rows have one value, and whether the next piece has it too. A value
  /// of any other piece is in no second one.
  bool is_uniform;
  bool continues;
};

struct FeaturePlan {
  Statistic statistic;
  /// For a mean, the feature's place in the sums. Otherwise its pieces.
  std::int64_t first;
  std::int64_t end;
};

struct OrderedRows {
  Rows rows;
  /// For each feature that is not a mean, the rows of positive weight by rising value.
  const std::int32_t* order;
  const Piece* pieces;
  std::int64_t piece_count;
  std::int64_t piece_rows;
  const FeaturePlan* plans;  ///< [d]
  /// No limbs if the rows have no weights.
  Grid grid;
  /// [sets, pieces, k, words]: each cluster's weight in each piece.
  std::int64_t* weights;

  COVEY_HD std::int64_t words() const { return grid.limbs > 0 ? grid.limbs : 1; }

  COVEY_HD void add_row(std::int64_t* sum, std::int64_t row, std::int64_t times) const {
    if (grid.limbs == 0) {
      *sum += times;
    } else {
      grid.split(rows.weights[row],
                 [&](int limb, std::int64_t digit) { sum[limb] += times * digit; });
    }
  }

  COVEY_HD void add(std::int64_t* sum, const std::int64_t* other, std::int64_t times) const {
    for (std::int64_t word = 0; word < words(); ++word) sum[word] += times * other[word];
  }

  COVEY_HD void clear(std::int64_t* sum) const {
    for (std::int64_t word = 0; word < words(); ++word) sum[word] = 0;
  }

  COVEY_HD double read(const std::int64_t* sum) const {
    return grid.limbs == 0 ? static_cast<double>(*sum) : grid.read(sum).rounded();
  }
};

namespace steps {

struct WeighPieces {
  OrderedRows ordered;
  Shape shape;
  const AssignTally* tallies;
  const std::int32_t* labels;

  COVEY_HD std::int64_t size() const { return shape.sets * ordered.piece_count; }
  COVEY_HD std::int64_t cost() const { return ordered.piece_rows; }
  COVEY_HD void operator()(std::int64_t i) const {
    const std::int64_t set = i / ordered.piece_count;
    if (tallies[set].idle != 0) return;
    const Piece piece = ordered.pieces[i % ordered.piece_count];
    const std::int32_t* own = labels + set * ordered.rows.n;
    const std::int64_t words = ordered.words();
    std::int64_t* sums = ordered.weights + i * shape.k * words;
    for (std::int64_t word = 0; word < shape.k * words; ++word) sums[word] = 0;
    for (std::int64_t at = piece.begin; at < piece.end; ++at) {
      const std::int32_t row = ordered.order[at];
      ordered.add_row(sums + own[row] * words, row, 1);
    }
  }
};

/// Leaves each centre's next place in `lloyd.means`. That of an empty cluster stays.
struct FindCenters {
  OrderedRows ordered;
  Lloyd lloyd;
  const std::int32_t* labels;
  std::int64_t* scratch;  ///< [sets, k, d, words]

  /// One feature of one cluster.
  struct Item {
    std::int64_t feature;
    FeaturePlan plan;
    std::int32_t label;
    const std::int32_t* labels;
    /// The cluster's weight in piece p starts at weights[p * stride].
    const std::int64_t* weights;
    std::int64_t stride;
    std::int64_t* sum;
  };

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.values(); }
  COVEY_HD std::int64_t cost() const { return ordered.piece_rows; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = lloyd.centers.shape;
    const std::int64_t cluster = i / d;
    const std::int64_t set = cluster / k;
    if (!lloyd.moves(set)) return;
    const std::int64_t words = ordered.words();
    const Item item{
        .feature = i % d,
        .plan = ordered.plans[i % d],
        .label = static_cast<std::int32_t>(cluster % k),
        .labels = labels + set * ordered.rows.n,
        .weights = ordered.weights + (set * ordered.piece_count * k + cluster % k) * words,
        .stride = k * words,
        .sum = scratch + i * words};
    double value = lloyd.centers.values[i];
    if (lloyd.sums.count(cluster) > 0) {
      ordered.clear(item.sum);
      if (item.plan.statistic == Statistic::mean) value = lloyd.sums.mean(cluster, item.plan.first);
      if (item.plan.statistic == Statistic::median) value = median(item);
      if (item.plan.statistic == Statistic::mode) value = mode(item);
    }
    // Adding zero gives both zeros one sign.
    lloyd.means.values[i] = round_to(lloyd.dtype, value) + 0.0;
  }

  /// The first place from `at` on that holds a row of the cluster, or `end`.
  COVEY_HD std::int64_t next_member(const Item& item, std::int64_t at, std::int64_t end) const {
    while (at < end && item.labels[ordered.order[at]] != item.label) ++at;
    return at;
  }

  COVEY_HD double value_at(const Item& item, std::int64_t at) const {
    return ordered.rows.at(ordered.order[at], item.feature);
  }

  /// `item.sum` is the weight behind less the weight ahead.
  COVEY_HD double median(const Item& item) const {
    for (std::int64_t p = item.plan.first; p < item.plan.end; ++p) {
      ordered.add(item.sum, item.weights + p * item.stride, -1);
    }
    std::int64_t p = item.plan.first - 1;
    while (ordered.read(item.sum) < 0) ordered.add(item.sum, item.weights + ++p * item.stride, 2);
    ordered.add(item.sum, item.weights + p * item.stride, -2);

    const std::int64_t end = ordered.pieces[item.plan.end - 1].end;
    std::int64_t at = ordered.pieces[p].begin - 1;
    while (ordered.read(item.sum) < 0) {
      at = next_member(item, at + 1, end);
      ordered.add_row(item.sum, ordered.order[at], 2);
    }
    if (ordered.read(item.sum) > 0) return value_at(item, at);
    return (value_at(item, at) + value_at(item, next_member(item, at + 1, end))) / 2;
  }

  /// The least value on a tie. `item.sum` is the weight of the value at hand.
  COVEY_HD double mode(const Item& item) const {
    double heaviest = 0;
    std::int64_t best = 0;
    const auto close_value = [&](std::int64_t at) {
      const double weight = ordered.read(item.sum);
      ordered.clear(item.sum);
      best = weight > heaviest ? at : best;
      heaviest = weight > heaviest ? weight : heaviest;
    };
    for (std::int64_t p = item.plan.first; p < item.plan.end; ++p) {
      const Piece piece = ordered.pieces[p];
      if (piece.is_uniform) {
        ordered.add(item.sum, item.weights + p * item.stride, 1);
        if (!piece.continues) close_value(piece.begin);
        continue;
      }
      if (ordered.read(item.weights + p * item.stride) <= heaviest) continue;
      for (std::int64_t at = next_member(item, piece.begin, piece.end); at < piece.end;) {
        ordered.add_row(item.sum, ordered.order[at], 1);
        const std::int64_t next = next_member(item, at + 1, piece.end);
        if (next == piece.end || value_at(item, next) != value_at(item, at)) close_value(at);
        at = next;
      }
    }
    return value_at(item, best);
  }
};

/// Moves each centre to its next place. A mode that changes is an infinite shift.
struct AdoptCenters {
  Lloyd lloyd;
  const FeaturePlan* plans;

  COVEY_HD std::int64_t size() const { return lloyd.centers.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return lloyd.centers.shape.d; }
  COVEY_HD void operator()(std::int64_t cluster) const {
    if (!lloyd.moves(cluster / lloyd.centers.shape.k)) return;
    double* center = lloyd.centers.at(0, cluster);
    const double* next = lloyd.means.at(0, cluster);
    double shift = 0;
    for (std::int64_t f = 0; f < lloyd.centers.shape.d; ++f) {
      const double step = center[f] - next[f];
      shift += plans[f].statistic == Statistic::mode && step != 0 ? HUGE_VAL : step * step;
      center[f] = next[f];
    }
    lloyd.shifts[cluster] = shift;
    lloyd.gains[cluster] = 0;  // the next assignment finds the whole fall
  }
};

}  // namespace steps
}  // namespace covey
