#pragma once

#include "covey/medoids.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

/// Throws ConfigError unless the options suit rows of this shape, and DataError for a given matrix
/// that is not square.
void check_options(const KMedoids& method, const MatrixView& rows);

JobSize job_size(const KMedoids& method, const MatrixView& rows);

/// Works under the engine's metric. It takes the sample of `settings.train_rows` itself, since a
/// sample of a given matrix is one of its columns too.
Result fit_method(Engine& engine, const KMedoids& method, const Settings& settings);

}  // namespace covey
