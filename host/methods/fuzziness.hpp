// In many dimensions, fuzzy c-means slides every centre to the mean of all rows unless m is small.
#pragma once

#include <string>
#include <vector>

#include "covey/fuzzy.hpp"
#include "covey/result.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// Above this, powers of memberships vanish even in float64.
inline constexpr double max_fuzziness = 30;

/// Throws ConfigError, naming the option, unless m is 0 (not given) or above 1 and at most `most`.
void check_fuzziness(std::string_view option, double m, double most = max_fuzziness);

/// What the rows' shape says about collapse. It comes from a sample, and errs towards a smaller m.
class CollapseRisk {
 public:
  explicit CollapseRisk(Engine& engine);

  double fuzziness(FuzzinessRule rule) const;

  /// Adds a warning to a fuzzy fit that has collapsed, or whose m would allow it.
  void warn(Result& result, std::string_view flag = "--fuzziness") const;

  /// About how far a typical row is from the middle of all, whatever the outliers.
  double radius() const { return radius_; }

 private:
  bool has_twins(const Matrix& centers) const;

  double rows_;
  double dims_;
  /// The m above which the mean is a stable solution (Yu, Cheng and Huang, 2004).
  double critical_m_;
  double radius_ = 0;
};

}  // namespace covey
