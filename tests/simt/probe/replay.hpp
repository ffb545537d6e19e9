// Holds a card's readings against the model's.
#pragma once

#include <string>
#include <vector>

#include "tests/simt/probe/readings.hpp"

namespace simt {

struct Replay {
  /// "A100" or "H100": the tensor arithmetic that fits best.
  std::string arithmetic;
  /// One for each case that is not the same bit for bit.
  std::vector<std::string> differences;
  /// The card's largest error in an mma, as a share of the K 2^-22 (|c| + sum |a b|) that the
  /// screen allows for.
  double share_of_bound = 0;

  bool agrees() const { return differences.empty() && share_of_bound <= 1; }
};

Replay replay(const Readings& card);

}  // namespace simt
