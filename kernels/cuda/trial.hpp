// A small, fixed job that any back end can run, so that the card's answers can be compared with
// those of the reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace covey::cuda {

/// `replay` is `assign` with all assignments but the first as a recorded graph.
enum class Job : std::uint8_t { assign, replay, seed, pairwise, soft };

/// Rows in host memory, and batches of centres to label them with in turn.
struct Trial {
  Job job = Job::assign;
  Rows rows;
  std::optional<Magnitudes> weight_sizes;
  Shape shape;
  /// Jobs other than `assign` and `replay` take only the first.
  std::vector<std::vector<double>> centers;
};

/// Runs it on a back end with no rows yet, and on the reference. Returns the first difference, in
/// words, or nothing.
std::string difference_from_reference(Backend& backend, const Trial& trial);

}  // namespace covey::cuda
