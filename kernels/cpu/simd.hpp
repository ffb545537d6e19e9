// The vectorised kernels, compiled once for each instruction set. Each works on one range of rows,
// on one thread.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/cpu/byte_screen.hpp"
#include "kernels/cpu/distance_panels.hpp"
#include "kernels/cpu/screen.hpp"
#include "kernels/cpu/soft_assigner.hpp"
#include "kernels/cpu/sum_deltas.hpp"
#include "kernels/cpu/task.hpp"
#include "kernels/primitives.hpp"

namespace covey::cpu {

/// The screen's view of a task's rows and of one set.
struct Screen {
  const Frame& frame;
  PackedRows rows;
  const PackedSet& centers;
  std::int64_t set;
};

struct LabelJob {
  const Centers& centers;
  SetBounds bounds;
  /// Scratch of `gathered_words`, if there are bounds.
  FeaturePair* gathered;
  /// Out, for the task's rows.
  std::int32_t* labels;
  /// The labels that those will replace, which are fetched meanwhile.
  const std::int32_t* earlier_labels;
};

using StepKernel = void (*)(const Step&, std::int64_t begin, std::int64_t end);

struct Kernels {
  const char* instructions;

  Magnitudes (*survey)(const Task&);
  void (*pack_rows)(const Task&, const Frame&, PackedRows out);
  /// Returns the number of rows that the bounds did not spare.
  std::int64_t (*label_rows)(const Task&, const Screen&, const LabelJob&);
  /// Moves the rows whose label in `fresh` is new.
  void (*move_rows)(const Task&, const Assign&, std::int64_t set, const std::int32_t* fresh,
                    const SumDeltas&, AssignTally&);
  /// Writes each row's distance to its centre to out[row - begin].
  void (*measure)(const Task&, const double* centers, const std::int32_t* labels, double* out);
  /// out[(row - begin) * k + c]
  void (*pairwise)(const Task&, const DistancePanels&, double* out);
  /// The largest of, and the total mass of, weight x nearest. `nearest` may be null.
  double (*peak_cost)(const Task&, const double* nearest);
  std::int64_t (*total_mass)(const Task&, const double* nearest, double peak);
  /// Adds to gains[candidate].
  void (*try_candidates)(const Task&, const Screen&, const TryCandidates&, std::int64_t* gains);
  void (*adopt_candidate)(const Task&, const AdoptCandidate&, std::int64_t set);
  ByteKernels bytes;
  SoftKernel soft_assign = nullptr;
  StepKernel run_step = nullptr;
};

/// These are compiled in files of their own. `target` is one of Highway's.
ByteKernels byte_kernels(std::int64_t target);
SoftKernel soft_kernel(std::int64_t target);
StepKernel step_kernel(std::int64_t target);

/// Those that this processor can run, widest first.
const std::vector<Kernels>& available_kernels();

}  // namespace covey::cpu
