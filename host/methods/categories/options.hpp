// The checks and the sizes of the methods for categories.
#pragma once

#include "covey/categories.hpp"
#include "host/engine/device_choice.hpp"

namespace covey {

/// Throw ConfigError unless the options suit rows of this shape.
void check_options(const KModes& method, const MatrixView& rows);
void check_options(const KPrototypes& method, const MatrixView& rows);
void check_options(const FuzzyKModes& method, const MatrixView& rows);
void check_options(const NsgaFmc& method, const MatrixView& rows);

JobSize job_size(const KModes& method, const MatrixView& rows);
JobSize job_size(const KPrototypes& method, const MatrixView& rows);
JobSize job_size(const FuzzyKModes& method, const MatrixView& rows);
JobSize job_size(const NsgaFmc& method, const MatrixView& rows);

}  // namespace covey
