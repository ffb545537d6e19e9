#pragma once

#include <cstdint>

#include "kernels/steps/exact_sum.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// Each cluster's exact sums over its rows of positive weight, as one record of 64-bit words:
/// the count, then the weights' limbs, then [limb][feature] of weight x value.
/// Two batches of records are merged by adding word to word.
struct ClusterSums {
  std::int64_t* words = nullptr;
  std::int64_t d = 0;
  Grid value_grid;
  /// No limbs if the rows have no weights: the count then serves.
  Grid weight_grid;

  static constexpr std::int64_t count_word = 0;
  COVEY_HD static std::int64_t weight_word(int limb) { return 1 + limb; }
  COVEY_HD std::int64_t value_word(int limb, std::int64_t feature) const {
    return 1 + weight_grid.limbs + limb * d + feature;
  }
  COVEY_HD std::int64_t record_words() const { return value_word(value_grid.limbs, 0); }

  /// `cluster` counts across the batch: set * k + label.
  COVEY_HD std::int64_t* record(std::int64_t cluster) const {
    return words + cluster * record_words();
  }

  COVEY_HD std::int64_t count(std::int64_t cluster) const { return record(cluster)[count_word]; }

  COVEY_HD DoubleDouble weight(std::int64_t cluster) const {
    if (weight_grid.limbs == 0) return {.hi = static_cast<double>(count(cluster))};
    return weight_grid.read(record(cluster) + weight_word(0));
  }

  /// The cluster must have rows.
  COVEY_HD double mean(std::int64_t cluster, std::int64_t feature) const {
    return divide(value_grid.read(record(cluster) + value_word(0, feature), d), weight(cluster));
  }

  /// The same for `Count` features from `first` on, in a form that vectorises.
  template <int Count>
  COVEY_HD void means(std::int64_t cluster, std::int64_t first, double* out) const {
    double hi[Count];
    double lo[Count];
    value_grid.read(record(cluster) + value_word(0, first), d, hi, lo);
    const DoubleDouble total_weight = weight(cluster);
    for (int i = 0; i < Count; ++i) out[i] = divide({hi[i], lo[i]}, total_weight);
  }

  /// Calls add(word, digit) for what a row of this weight adds to the count and the weight.
  template <class Add>
  COVEY_HD void split_weight(double weight, Add add) const {
    add(count_word, 1);
    if (weight_grid.limbs == 0) return;
    weight_grid.split(weight, [&](int limb, std::int64_t digit) { add(weight_word(limb), digit); });
  }

  /// Calls add(word, digit) for what one of the row's values adds.
  template <class Add>
  COVEY_HD void split_value(double weight, double value, std::int64_t feature, Add add) const {
    value_grid.split_product(weight, value, [&](int limb, std::int64_t digit) {
      add(value_word(limb, feature), digit);
    });
  }

  /// Moves a row of positive weight between clusters; `from` is negative if it had none.
  COVEY_HD void move_row(const Rows& rows, std::int64_t row, std::int64_t from,
                         std::int64_t to) const {
    const auto add = [&](std::int64_t word, std::int64_t digit) {
      atomic_add(record(to) + word, digit);
      if (from >= 0) atomic_add(record(from) + word, -digit);
    };
    const double row_weight = rows.weight(row);
    split_weight(row_weight, add);
    const auto move = [&](std::int64_t f, double value) { split_value(row_weight, value, f, add); };
    if (rows.is_sparse()) return rows.for_stored(row, move);
    for (std::int64_t f = 0; f < d; ++f) move(f, rows.at(row, f));
  }
};

}  // namespace covey
