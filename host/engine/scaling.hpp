#pragma once

#include <span>

#include "covey/result.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// Learns a scaling from the rows of positive weight. A constant column becomes 0.
Scaling fit_scaling(const MatrixView& rows, std::span<const double> weights, Scale kind,
                    const Threads& threads);

/// Takes centres in scaled units back to the data's own.
Matrix unscale(const Matrix& centers, const Scaling& scaling);

}  // namespace covey
