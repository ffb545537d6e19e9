// A small, fixed job that any back end can run, so that the card's answers can be compared with
// those of the reference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace covey::cuda {

enum class Job : std::uint8_t { assign, seed, pairwise, soft };

/// Rows in host memory, and two batches of centres to label them with in turn.
struct Trial {
  Job job = Job::assign;
  Rows rows;
  Shape shape;
  std::vector<double> first_centers;
  std::vector<double> second_centers;
};

/// Runs it on a back end with no rows yet, and on the reference. Returns the first difference, in
/// words, or nothing.
std::string difference_from_reference(Backend& backend, const Trial& trial);

}  // namespace covey::cuda
