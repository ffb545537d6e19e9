#pragma once

#include <optional>

#include "kernels/cpu/simd.hpp"
#include "kernels/cpu/workers.hpp"

namespace covey::cpu {

/// The primitives that screen. It keeps what they carry from pass to pass, and picks the screen.
class Labeller {
 public:
  Labeller(Backend& backend, const Workers& workers, const Kernels& kernels);

  void reserve(Backend& backend, const MemoryBudget& budget, const Workload& workload);
  void assign(const Assign& call);
  void try_candidates(const TryCandidates& call);
  const Frame& frame() const { return frame_; }

 private:
  struct Pass;

  /// Returns false if the screen gave up, with only some of the rows done.
  bool assign_by_bytes(Pass& pass);
  void assign_by_shorts(Pass& pass);

  /// Calls body(task, packed rows) for tasks that cover the rows.
  template <class Body>
  void for_tiled_tasks(const Shape& shape, Body body);

  const Workers& workers_;
  const Kernels& kernels_;
  Frame frame_;
  ScreenRows screen_rows_;
  std::optional<CenterPacker> packer_;
  std::optional<BytePacker> byte_packer_;
  std::optional<Bounds> bounds_;
  /// Each worker's room for the rows that bounds leave to the int16 screen.
  Buffer<FeaturePair> gathered_;
  std::optional<SumDeltas> deltas_;
  bool bytes_gave_up_ = false;
};

}  // namespace covey::cpu
