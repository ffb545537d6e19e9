// The int8 screen, for many features and centres. Each row and centre is centred and rounded on a
// step of its own, and the measured residuals bound every score; docs/exactness.md has the proof.
// Centres lie across lanes, in order of drift, so that a row meets only those that moved far enough
// to matter to it.
#pragma once

#include <vector>

#include "kernels/cpu/bounds.hpp"
#include "kernels/cpu/screen.hpp"

namespace covey::cpu {

/// Four int8 features in one word, the unit of the dot-product instruction.
using FeatureQuad = std::int32_t;

/// What follows a point's codes, in the frame's units.
struct CodeNote {
  /// 0 for a point too far out to be coded.
  float step;
  float length;
  /// Bounds the length of the residual, and all rounding in a score.
  float error;
  /// Of its codes, to take back what the centres' codes gain by being stored unsigned.
  std::int32_t total;
};

constexpr std::int64_t coded_words(std::int64_t d) {
  return ceil_div(d, 4) + sizeof(CodeNote) / sizeof(FeatureQuad);
}

/// Bounds the relative error of a float32 sum of d squares.
constexpr float rounding_margin(std::int64_t d) {
  return static_cast<float>(d + 64) * 0x1p-24F;
}

/// The squared lengths past which a row, and a centre, is not coded, and the least score of such a
/// centre for any coded row.
inline constexpr float far_row = 0x1p76F;
inline constexpr float far_center = 0x1p80F;
inline constexpr float far_score = 0x1p78F;
inline constexpr float padding_score = 0x1p120F;

/// Rows that a micro-kernel scores at once in vector registers.
inline constexpr int vector_group_rows = 6;
/// How many candidates may wait to be measured, so that their rows arrive meanwhile.
inline constexpr std::int64_t waiting_candidates = 48;

/// One set's centres by slot, those that moved farthest first.
struct ByteSet {
  std::int64_t panels = 0;
  const FeatureQuad* codes = nullptr;  ///< [panel][word][slot of the panel], as unsigned bytes
  const float* steps = nullptr;
  /// Of the rounded centre, at least.
  const float* lengths = nullptr;
  const float* errors = nullptr;
  /// Half the squared length, at most.
  const float* biases = nullptr;
  const std::int32_t* center_in_slot = nullptr;
  const std::int32_t* slot_of_center = nullptr;
  /// [panels + 1]: the largest drift from this panel on.
  const float* drift_from = nullptr;
};

/// One worker's memory.
struct ByteScratch {
  /// Rows whose scores are held at once: whole groups of the micro-kernel.
  std::int64_t block_rows = 0;
  Buffer<float> scores;             ///< [block_rows][slots + max_lanes]
  Buffer<std::int32_t> counts;      ///< [panels + 2]
  Buffer<std::int32_t> candidates;  ///< [slots + waiting_candidates + max_lanes]
  /// [block_rows][padded words], if the rows are multiplied in tiles.
  Buffer<FeatureQuad> gathered;
};

struct ByteJob {
  const Frame& frame;
  /// The task's rows, `coded_words` apart.
  const FeatureQuad* rows;
  const ByteSet& coded;
  const Centers& centers;
  std::int64_t set;
  SetBounds bounds;
  const ByteScratch& scratch;
  /// Out, for the task's rows.
  std::int32_t* labels;
};

/// All null where the processor has no int8 dot product.
struct ByteKernels {
  std::int64_t panel_slots = 0;
  /// What is added to a centre's codes, all of which are smaller.
  std::uint32_t center_bias = 0;
  void (*code_rows)(const Task&, const Frame&, FeatureQuad* out) = nullptr;
  /// The task only lends its scratch.
  void (*code_center)(const Task&, const Frame&, const double* center, FeatureQuad* out) = nullptr;
  /// Gives up, returning false, once it has measured so much that int16 would have been quicker.
  bool (*label_rows)(const Task&, const ByteJob&) = nullptr;
  /// The same with AMX, if `tile_state` allows it.
  bool (*label_rows_in_tiles)(const Task&, const ByteJob&) = nullptr;
};

/// Packs sets of centres into memory that it allocates once.
class BytePacker {
 public:
  BytePacker(Backend& backend, const Shape& shape, const ByteKernels& kernels, int workers);

  static bool pays_for(const Shape& shape, const ByteKernels& kernels);
  bool serves(const Shape& shape) const { return shape.k == shape_.k && shape.sets <= shape_.sets; }

  /// `drifts` may be null. Otherwise it tells how far each centre is from where it was last packed.
  void pack(const Frame& frame, const Centers& centers, std::int64_t set, const float* drifts,
            const Workers& workers);

  /// As the kernel of that name.
  bool label_rows(const Task& task, const ByteJob& job) const {
    return (in_tiles_ ? kernels_.label_rows_in_tiles : kernels_.label_rows)(task, job);
  }

  const ByteSet& packed(std::int64_t set) const { return sets_[set]; }
  const ByteScratch& scratch(int worker) const { return scratch_[worker]; }

 private:
  Shape shape_;
  ByteKernels kernels_;
  bool in_tiles_;
  std::int64_t slots_;
  Buffer<FeatureQuad> by_center_;
  Buffer<FeatureQuad> by_slot_;
  Buffer<float> terms_;
  Buffer<std::int32_t> orders_;
  std::vector<ByteSet> sets_;
  std::vector<ByteScratch> scratch_;
};

}  // namespace covey::cpu
