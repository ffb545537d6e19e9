#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "covey/categories.hpp"
#include "covey/constrained.hpp"
#include "covey/devices.hpp"
#include "covey/ensemble.hpp"
#include "covey/error.hpp"
#include "covey/fuzzy.hpp"
#include "covey/kmeans.hpp"
#include "covey/matrix.hpp"
#include "covey/medoids.hpp"
#include "covey/memetic.hpp"
#include "covey/population.hpp"
#include "covey/result.hpp"
#include "covey/scores.hpp"
#include "covey/settings.hpp"

namespace covey {

/// Clusters the rows. Throws ConfigError, DataError or ResourceError.
Result fit(const MatrixView& rows, const KMeans& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const MiniBatchKMeans& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const FuzzyCMeans& method, const Settings& settings = {});
Result fit(const MatrixView& rows, const PopulationSearch& method, const Settings& settings = {});

/// Takes these rows as one mini-batch. It goes on from the model of an earlier call or fit, whose
/// centres, metric and scaling then stand; with none, it learns those from these rows.
Result partial_fit(const MatrixView& rows, const MiniBatchKMeans& method, const Model* earlier,
                   const Settings& settings = {});

/// Scores a population of your own in one pass over the rows. `centers` holds its sets of k
/// centres one after another, in the data's own units.
std::vector<double> fitness(const MatrixView& rows, const MatrixView& centers, std::int64_t k,
                            const FitnessOptions& options = {}, const Settings& settings = {});

/// Finds each row's `top` nearest centres. On the rows of a fit, it gives that fit's labels.
Prediction predict(const Model& model, const MatrixView& rows, std::int64_t top = 1,
                   const Compute& compute = {});

/// Takes consecutive rows of an n x k float64 matrix, row-major. The view lasts only for the call.
using BlockSink = std::function<void(std::int64_t first_row, const MatrixView& block)>;

/// Streams the distance from every row to every centre, in row order and bounded memory.
void transform(const Model& model, const MatrixView& rows, const BlockSink& sink,
               const Compute& compute = {});

/// Streams each row's memberships in the same way. Unless the model is fuzzy, they are 0 or 1.
void memberships(const Model& model, const MatrixView& rows, const BlockSink& sink,
                 const Compute& compute = {});

}  // namespace covey
