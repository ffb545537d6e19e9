#pragma once

#include <string>

#include "covey/population.hpp"
#include "covey/result.hpp"
#include "covey/settings.hpp"

namespace covey {

struct NamedValue {
  std::string name;
  double value = 0;
};

/// What the centres of a fit of `rows` cost under `yardstick`, with every row at its nearest one.
/// Centres of categories or of a distance matrix lie in no such space, and are costed under their
/// own metric. The name tells the two apart.
NamedValue common_objective(const MatrixView& rows, const Result& result,
                            const FitnessOptions& yardstick, const Settings& settings);

}  // namespace covey
