#pragma once

#include "covey/fuzzy.hpp"
#include "covey/result.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

bool is_literal(const FuzzyCMeans& method);

void check_options(const FuzzyCMeans& method, const MatrixView& rows);
JobSize job_size(const FuzzyCMeans& method, const MatrixView& rows);
Result fit_method(Engine& engine, const FuzzyCMeans& method, const Settings& settings);

}  // namespace covey
