// The int16 screen. Rows and centres are centred, scaled into a ball of radius 32000 and rounded,
// so that their dot products are exact 32-bit integers; docs/exactness.md proves the bound.
#pragma once

#include <cstdint>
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

/// Holds packed rows: all of them, from the first pass on, or else one task's for each worker.
class ScreenRows {
 public:
  ScreenRows(Backend& backend, const Rows& rows, std::int64_t task_rows, int workers);

  /// Keeps all rows from the next pass on, if that leaves room for what a fit allocates later.
  void keep_if_room(Backend& backend, const MemoryBudget& budget);

  PackedRows place_for(std::int64_t first_row, int worker) const;
  bool is_packed() const { return packed_; }
  void end_pass() { packed_ = keeps_all_; }

 private:
  std::int64_t rows_;
  std::int64_t pairs_;
  std::int64_t task_rows_;
  bool keeps_all_ = false;
  bool packed_ = false;
  Buffer<FeaturePair> tiles_;
  Buffer<float> norms_;
};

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
