#pragma once

#include "covey/constrained.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_options(const RoughKMeans& method, const MatrixView& rows);
JobSize job_size(const RoughKMeans& method, const MatrixView& rows);
Result fit_method(Engine& engine, const RoughKMeans& method, const Settings& settings);

}  // namespace covey
