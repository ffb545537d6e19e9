#pragma once

#include <span>
#include <vector>

#include "kernels/steps/random.hpp"

namespace covey {

/// Two sets of equally many centres. A child has those that both have, and so differs from the
/// mother only where the father does.
class Parents {
 public:
  /// The sets must outlive this.
  Parents(std::span<const double> mother, std::span<const double> father, std::int64_t d);

  /// The mother's centres, and up to `count` that only the father has: the nearest to a random one.
  std::vector<double> pooled(std::int64_t count, Uniforms& draws) const;
  /// Pairs the centres by least total squared distance, and takes either of each pair.
  std::vector<double> matched(Uniforms& draws) const;

 private:
  std::span<const double> mother_;
  std::int64_t d_;
  /// The centres that the other lacks.
  std::vector<const double*> only_hers_;
  std::vector<const double*> only_his_;
};

}  // namespace covey
