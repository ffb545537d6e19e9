// What a pass learns about each row, so that the next can skip it. A centre that moved by s changed
// no distance by more than s, so the bounds hold across any sequence of centres.
#pragma once

#include <vector>

#include "kernels/cpu/workers.hpp"

namespace covey::cpu {

/// One set's bounds, in the frame's units. All is null where none are kept.
struct SetBounds {
  /// By row: its nearest centre.
  std::int32_t* labels = nullptr;
  /// By row, for the int8 screen: at least the distance to that centre, and at most to any other.
  /// The int16 screen keeps only their difference, in `lower`.
  float* upper = nullptr;
  float* lower = nullptr;
  /// By centre: at least how far it has moved since. Null if the bounds are yet to be written.
  const float* drifts = nullptr;
  float largest_drift = 0;
};

class Bounds {
 public:
  Bounds(Backend& backend, const Shape& shape, std::int64_t n);

  static std::int64_t bytes_for(const Shape& shape, std::int64_t n);
  bool serves(const Shape& shape) const { return shape.k == shape_.k && shape.sets <= shape_.sets; }

  /// Starts a pass of one set, which must bring every row's bounds up to date.
  SetBounds advance(const Centers& centers, std::int64_t set, double scale, const Threads& threads);

  /// Drops a set's bounds, and keeps none for this many passes.
  void rest(std::int64_t set, int passes) { sets_[set] = {.resting = passes}; }
  void forget() { sets_.assign(sets_.size(), {}); }

 private:
  struct SetState {
    bool known = false;
    int resting = 0;
  };

  Shape shape_;
  std::int64_t padded_rows_;
  Buffer<std::int32_t> labels_;
  Buffer<float> upper_;
  Buffer<float> lower_;
  Buffer<double> last_centers_;
  Buffer<float> drifts_;
  std::vector<SetState> sets_;
};

}  // namespace covey::cpu
