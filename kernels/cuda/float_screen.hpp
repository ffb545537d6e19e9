#pragma once

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/resident_rows.hpp"

namespace covey::cuda {

struct TileLaunch;

/// The primitives that screen by direct float32 distances. They serve any shape on any card.
class FloatScreen {
 public:
  FloatScreen(Device& device, ResidentRows& rows) : device_(device), rows_(rows) {}

  /// For centres or candidates of up to this shape.
  void reserve(const Shape& shape);

  /// `only`, if given, lists the rows to label; they must be wider than `narrow_features`.
  void assign(const Assign& call, const RowList& only = {});
  void try_candidates(const TryCandidates& call);

 private:
  /// Lays out a launch and, if the centres do not fit in shared memory, queues their packing.
  /// `bytes_per_set` is the shared memory that the kernel would like for itself.
  TileLaunch prepare(const Centers& centers, std::int64_t bytes_per_set, const RowList& only = {});

  Device& device_;
  ResidentRows& rows_;
  DeviceArray<float> packed_;
};

}  // namespace covey::cuda
