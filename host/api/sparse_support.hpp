// Which methods take sparse rows, and with which options.
#pragma once

#include "covey/fuzzy.hpp"
#include "covey/kmeans.hpp"
#include "covey/population.hpp"
#include "covey/result.hpp"
#include "host/engine/checks.hpp"

namespace covey {

/// check_shape, for the rows of a method. It throws NeedsDenseRows before it looks at them.
template <class Method>
void check_rows(const MatrixView& rows, const Method& /*method*/, const Settings& /*settings*/) {
  check_shape(rows);
}

void check_rows(const MatrixView& rows, const KMeans& method, const Settings& settings);
void check_rows(const MatrixView& rows, const MiniBatchKMeans& method, const Settings& settings);
void check_rows(const MatrixView& rows, const FuzzyCMeans& method, const Settings& settings);
void check_rows(const MatrixView& rows, const PopulationSearch& method, const Settings& settings);
void check_rows(const MatrixView& rows, const FitnessOptions& options, const Settings& settings);
void check_rows(const MatrixView& rows, const Model& model);

/// Throws NeedsDenseRows unless the model can label sparse rows.
void check_sparse_model(const Model& model);

}  // namespace covey
