#pragma once

#include <vector>

#include "covey/constrained.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// The centres that are left (Xu, Krzyzak and Oja, 1993), end to end.
std::vector<double> learn_with_rivals(Engine& engine, const RivalLearning& method,
                                      std::uint64_t seed);

void check_options(const RivalLearning& method, const MatrixView& rows);
JobSize job_size(const RivalLearning& method, const MatrixView& rows);
Result fit_method(Engine& engine, const RivalLearning& method, const Settings& settings);

}  // namespace covey
