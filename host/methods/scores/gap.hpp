#pragma once

#include <span>
#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// The gap statistic (Tibshirani, Walther and Hastie, 2001). Its reference sets are uniform in the
/// box that the rows' principal axes span, so that a slanted cloud is not taken for clusters.
class Gaps {
 public:
  struct Gap {
    double value = 0;
    double error = 0;
  };

  /// All of the engine's rows must have some weight.
  Gaps(Engine& engine, std::int64_t references, std::uint64_t seed);

  /// `costs` are those of the rows' own fits at `ks`. Nothing if the engine had to stop.
  std::vector<Gap> at(std::span<const std::int64_t> ks, std::span<const double> costs);

 private:
  Matrix reference_set(std::int64_t number) const;

  Engine& engine_;
  std::uint64_t seed_;
  std::vector<double> low_;
  std::vector<double> high_;
  /// For each reference set, at the first of `ks`. Later calls have only more of those.
  std::vector<std::vector<double>> log_costs_;
};

}  // namespace covey
