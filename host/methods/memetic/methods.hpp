#pragma once

#include "covey/memetic.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_options(const Memetic& method, const MatrixView& rows);
JobSize job_size(const Memetic& method, const MatrixView& rows);
Result fit_method(Engine& engine, const Memetic& method, const Settings& settings);

void check_options(const BreathingKMeans& method, const MatrixView& rows);
JobSize job_size(const BreathingKMeans& method, const MatrixView& rows);
Result fit_method(Engine& engine, const BreathingKMeans& method, const Settings& settings);

}  // namespace covey
