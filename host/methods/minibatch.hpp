#pragma once

#include "covey/kmeans.hpp"
#include "covey/result.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"

namespace covey {

void check_options(const MiniBatchKMeans& method, const MatrixView& rows);
JobSize job_size(const MiniBatchKMeans& method, const MatrixView& rows);
Result fit_method(Engine& engine, const MiniBatchKMeans& method, const Settings& settings);

/// One step with all the engine's rows as the batch, from `earlier` or else from seeds among them.
Result take_batch(Engine& engine, const MiniBatchKMeans& method, const Model* earlier,
                  const Settings& settings);

}  // namespace covey
