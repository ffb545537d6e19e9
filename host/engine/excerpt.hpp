#pragma once

#include <optional>
#include <vector>

#include "host/engine/engine.hpp"

namespace covey {

/// A copy of some of an engine's rows, already scaled, with an engine of its own on the same
/// device.
class Excerpt {
 public:
  /// `weights` has one for each of the rows, or none.
  Excerpt(Engine& whole, std::vector<std::int64_t> numbers, std::vector<double> weights = {},
          bool reports_progress = false);
  /// Points of any other origin. They take the metric of `whole`, unless another is given.
  Excerpt(Engine& whole, Matrix points, std::vector<double> weights = {},
          std::optional<Metric> metric = {}, bool reports_progress = false);

  Engine& engine() { return engine_; }
  const Matrix& values() const { return values_; }

 private:
  Matrix values_;
  std::vector<double> weights_;
  PreparedRows data_;
  Engine engine_;
};

}  // namespace covey
