#pragma once

#include "covey/result.hpp"

namespace covey {

/// Returns the rows. Throws DataError unless the model is whole and they suit it.
MatrixView checked(const MatrixView& rows, const Model& model);

}  // namespace covey
