// The int16 screen. Rows and centres are centred, scaled into a ball of radius 32000 and rounded,
// so that their dot products are exact 32-bit integers; docs/exactness.md proves the bound.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/cpu/task.hpp"
#include "kernels/memory_budget.hpp"
#include "kernels/threads.hpp"

namespace covey::cpu {

inline constexpr double screen_radius = 32000;
/// Centres that the micro-kernel scores at once.
inline constexpr int panel_centers = 4;

/// Where the screen looks: a row x is seen as round((x - origin) * scale). It comes from a sample,
/// which is safe since it decides only how many rows need a second look.
struct Frame {
  /// Repeated for `max_lanes` more, so that a vector may start at any feature of a flat block.
  std::vector<double> origin;
  std::vector<float> origin_float;
  double scale = 1;
  /// Bounds the length of a row's rounding error.
  float row_error = 0;
};

Frame choose_frame(const Rows& rows);

/// Rounded rows in tiles [tile][pair][row of the tile], and their squared lengths. A row outside
/// the ball is all zeros and has an infinite length.
struct PackedRows {
  FeaturePair* tiles = nullptr;
  float* norms = nullptr;
};

enum class RowLayout : std::uint8_t { none, tiles, bytes };

/// Holds the rows as one of the screens reads them: all of them, from one pass to the next, or else
/// one task's for each worker.
class ScreenRows {
 public:
  ScreenRows(Backend& backend, const Rows& rows, std::int64_t task_rows, int workers);

  /// Keeps all rows from the next pass on, if that leaves room for `later` more bytes.
  void keep_if_room(Backend& backend, const MemoryBudget& budget, std::int64_t later);

  /// Returns whether the rows are in this layout. If not, the pass must put them in it.
  bool begin_pass(RowLayout layout) {
    return std::exchange(held_, keeps_all_ ? layout : RowLayout::none) == layout;
  }
  /// `row_words` is at most what a row takes in tiles.
  PackedRows place_for(const Task& task, std::int64_t row_words) const;

 private:
  std::int64_t rows_;
  std::int64_t pairs_;
  std::int64_t task_rows_;
  bool keeps_all_ = false;
  RowLayout held_ = RowLayout::none;
  Buffer<FeaturePair> tiles_;
  Buffer<float> norms_;
};

/// The length of a line of a task's gathered rows. A power of two would crowd a few cache sets.
constexpr std::int64_t gathered_line(std::int64_t task_rows) {
  return round_up(task_rows, max_tile_rows) + max_lanes;
}

/// A line for each pair of features, and for the rows' norms, offsets, labels and slacks.
constexpr std::int64_t gathered_words(std::int64_t d, std::int64_t task_rows) {
  return (ceil_div(d, 2) + 4) * gathered_line(task_rows);
}

/// One set of centres as the screen sees it: q = round(magnify * scaled centre). The score of a
/// rounded row p is |q|^2 / (2 magnify) - p.q.
struct PackedSet {
  std::int64_t k = 0;
  const FeaturePair* panels = nullptr;  ///< -q as [panel][pair][centre of the panel]
  const std::int32_t* biases = nullptr;
  /// Which centres lie outside the ball and were pulled onto it, or null if none does. Their
  /// scores bound the distance from below only.
  const std::uint8_t* pulled_in = nullptr;
  float magnify = 1;
  /// Bounds on the length of q / magnify, and of its rounding error.
  float radius = 0;
  float error = 0;
};

/// Packs batches of centres into memory that it allocates once.
class CenterPacker {
 public:
  CenterPacker(Backend& backend, const Shape& largest);

  /// The result lasts until the next call.
  const std::vector<PackedSet>& pack(const Frame& frame, const Centers& centers,
                                     const Threads& threads);

 private:
  Buffer<FeaturePair> panels_;
  Buffer<std::int32_t> biases_;
  Buffer<std::uint8_t> pulled_in_;
  Buffer<double> lengths_;
  Buffer<double> errors_;
  std::vector<PackedSet> sets_;
};

}  // namespace covey::cpu
