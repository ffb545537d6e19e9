// What Assign does for a row whose label changes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cuda/block_sums.cuh"
#include "kernels/cuda/exact.cuh"
#include "kernels/primitives.hpp"

namespace covey::cuda {

struct alignas(16) Move {
  int row;
  /// Counted from the block's first set.
  int set;
  int from;
  int to;
};

/// A block's own tallies and, if they fit, cluster sums, for a run of sets.
struct MoveSums {
  static constexpr int tally_words = sizeof(AssignTally) / 8;
  static constexpr int moved_word = offsetof(AssignTally, moved) / 8;
  static constexpr int gain_word = offsetof(AssignTally, gain) / 8;

  BlockSums tallies;
  BlockSums clusters;

  static std::int64_t cluster_words(const Assign& call) {
    return call.centers.shape.k * call.sums.record_words();
  }

  /// The cluster sums are left out if they would take the layout past `limit` bytes.
  static MoveSums take(SharedLayout& layout, const Assign& call, std::int64_t sets, int limit) {
    if (!keeps_sums(call)) return {};
    MoveSums sums{.tallies = BlockSums::take(layout, sets * tally_words)};
    const std::int64_t words = sets * cluster_words(call);
    if (layout.bytes() + 8 * words <= limit) sums.clusters = BlockSums::take(layout, words);
    return sums;
  }
};

class RowMover {
 public:
  /// The whole block makes one, before a barrier.
  __device__ RowMover(const PlainRows& rows, const Assign& call, const MoveSums& sums,
                      std::int64_t first_set)
      : rows_(rows), call_(call), sums_(sums), first_set_(first_set) {
    sums.tallies.clear();
    sums.clusters.clear();
  }

  /// Moves a row between the sums, by each `Lanes` threads. The whole warp calls it.
  template <int Lanes>
  __device__ __forceinline__ void move(bool active, const Move& move) const {
    const double weight = rows_.weight(move.row);
    const bool counts = active && weight != 0;
    const bool leaves = counts && move.from != no_label;
    const PlainRow row = rows_[move.row];
    const bool leads = lane_in_warp() % Lanes == 0;
    const int tally = move.set * MoveSums::tally_words;

    if (__any_sync(whole_warp, leaves)) {
      const auto distance = [&](int center) {
        return exact_distance<Lanes>(row, call_.centers.at(first_set_ + move.set, center),
                                     leaves ? rows_.d : 0);
      };
      const double before = distance(larger(move.from, 0));
      const double gain = weight * (before - distance(move.to));
      if (leaves && leads) {
        ExactSum::grid().split(gain, [&](int limb, std::int64_t digit) {
          sums_.tallies.add(tally + MoveSums::gain_word + limb, digit);
        });
      }
    }
    if (!counts) return;

    const std::int64_t first = move.set * call_.centers.shape.k;
    const std::int64_t to = (first + move.to) * call_.sums.record_words();
    const std::int64_t from = (first + move.from) * call_.sums.record_words();
    const auto add = [&](std::int64_t word, std::int64_t digit) {
      add_to_clusters(to + word, digit);
      if (leaves) add_to_clusters(from + word, -digit);
    };
    if (leads) {
      sums_.tallies.add(tally + MoveSums::moved_word, 1);
      call_.sums.split_weight(weight, add);
    }
#pragma unroll 1
    for (int f = lane_in_warp() % Lanes; f < rows_.d; f += Lanes) {
      call_.sums.split_value(weight, row[f], f, add);
    }
  }

  /// The whole block calls it, after a barrier.
  __device__ __forceinline__ void flush() const {
    if (!keeps_sums(call_)) return;
    sums_.tallies.flush_to(reinterpret_cast<std::int64_t*>(call_.tallies + first_set_));
    sums_.clusters.flush_to(records());
  }

 private:
  __device__ __forceinline__ std::int64_t* records() const {
    return call_.sums.record(first_set_ * call_.centers.shape.k);
  }

  __device__ __forceinline__ void add_to_clusters(std::int64_t word, std::int64_t digit) const {
    if (sums_.clusters.count > 0) {
      sums_.clusters.add(static_cast<int>(word), digit);
    } else {
      atomic_add(records() + word, digit);
    }
  }

  const PlainRows& rows_;
  const Assign& call_;
  const MoveSums& sums_;
  std::int64_t first_set_;
};

}  // namespace covey::cuda
