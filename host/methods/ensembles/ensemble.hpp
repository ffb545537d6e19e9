#pragma once

#include "covey/ensemble.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_options(const Ensemble& method, const MatrixView& rows);
JobSize job_size(const Ensemble& method, const MatrixView& rows);
Result fit_method(Engine& engine, const Ensemble& method, const Settings& settings);

}  // namespace covey
