#pragma once

#include "host/engine/engine.hpp"

namespace covey {

/// The mean variance of the features, which gives a tolerance its units. Values more than 20 median
/// absolute deviations from their column's median are left out, so that outliers cannot inflate it.
/// Above 2048 rows it is taken over about a thousand, picked by content: no row order changes it.
/// Where it cannot be told it is 0, which makes a fit run longer, never shorter.
/// Features that are not 0 in `categorical` [d] do not count.
double trimmed_variance(Engine& engine, std::span<const std::uint8_t> categorical = {});

}  // namespace covey
