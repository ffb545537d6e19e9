// The vectorised kernels, compiled once for each instruction set. Each works on one range of rows,
// on one thread.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/cpu/screen.hpp"
#include "kernels/cpu/sum_deltas.hpp"
#include "kernels/primitives.hpp"

namespace covey::cpu {

/// One worker's memory, for a range of rows.
struct Scratch {
  Buffer<double> loaded;         ///< a tile of rows, in the rows' type
  Buffer<double> widened;        ///< a vector of rows, as [feature][lane]
  Buffer<std::int16_t> rounded;  ///< a tile of rows, flat
  Buffer<FeaturePair> open_tile;
  /// One element for each row of the range.
  Buffer<std::int32_t> labels;
  Buffer<std::int32_t> limits;
  Buffer<std::int32_t> listed;
  Buffer<double> distances;
};

struct Task {
  const Rows& rows;
  std::int64_t begin;
  std::int64_t end;
  int worker;
  const Scratch& scratch;
};

/// The screen's view of a task's rows and of one set.
struct Screen {
  const Frame& frame;
  PackedRows rows;
  const PackedSet& centers;
  std::int64_t set;
};

struct Kernels {
  const char* instructions;

  Magnitudes (*survey)(const Task&);
  void (*pack_rows)(const Task&, const Frame&, PackedRows out);
  /// Writes the task's labels to `scratch.labels`.
  void (*label_rows)(const Task&, const Screen&, const Centers&);
  /// Moves the rows whose label in `scratch.labels` is new.
  void (*move_rows)(const Task&, const Assign&, std::int64_t set, const SumDeltas&, AssignTally&);
  /// Writes each row's distance to its centre to out[row - begin].
  void (*measure)(const Task&, const double* centers, const std::int32_t* labels, double* out);
  /// out[(row - begin) * k + c]
  void (*pairwise)(const Task&, const Centers&, double* out);
  /// The largest of, and the total mass of, weight x nearest. `nearest` may be null.
  double (*peak_cost)(const Task&, const double* nearest);
  std::int64_t (*total_mass)(const Task&, const double* nearest, double peak);
  /// Adds to gains[candidate].
  void (*try_candidates)(const Task&, const Screen&, const TryCandidates&, std::int64_t* gains);
  void (*adopt_candidate)(const Task&, const AdoptCandidate&, std::int64_t set);
  void (*run_step)(const Step&, std::int64_t begin, std::int64_t end);
};

/// Those that this processor can run, widest first.
const std::vector<Kernels>& available_kernels();

}  // namespace covey::cpu
