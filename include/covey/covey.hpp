#pragma once

#include <cstdint>
#include <functional>

#include "covey/devices.hpp"
#include "covey/error.hpp"
#include "covey/kmeans.hpp"
#include "covey/matrix.hpp"
#include "covey/result.hpp"
#include "covey/settings.hpp"

namespace covey {

/// Clusters the rows. Throws ConfigError, DataError or ResourceError.
Result fit(const MatrixView& rows, const KMeans& method, const Settings& settings = {});

/// Finds each row's `top` nearest centres. On the rows of a fit, it gives that fit's labels.
Prediction predict(const Model& model, const MatrixView& rows, std::int64_t top = 1,
                   const Compute& compute = {});

/// Takes consecutive rows of an n x k float64 matrix. The view lasts only for the call.
using BlockSink = std::function<void(std::int64_t first_row, const MatrixView& block)>;

/// Streams the distance from every row to every centre, in row order and bounded memory.
void transform(const Model& model, const MatrixView& rows, const BlockSink& sink,
               const Compute& compute = {});

}  // namespace covey
