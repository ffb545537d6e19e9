#pragma once

#include "covey/kmeans.hpp"
#include "covey/result.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// Throws ConfigError unless the options suit rows of this shape.
void check_options(const KMeans& method, const MatrixView& rows);

JobSize job_size(const KMeans& method, const MatrixView& rows);

Result fit_method(Engine& engine, const KMeans& method, const Settings& settings);

}  // namespace covey
