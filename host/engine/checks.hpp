// What every method demands of its input.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "covey/matrix.hpp"
#include "kernels/primitives.hpp"

namespace covey {

/// Within these, no distance or weighted sum of distances can overflow or vanish in float64.
inline constexpr double max_magnitude = 1e120;
inline constexpr double max_weight = 1e40;

/// Throws DataError unless there are rows and columns, no more than the limits, and on the GPU
/// that the view names, if any.
void check_shape(const MatrixView& rows);

/// Throws DataError for the first value that is NaN, infinite or above `max_magnitude`.
/// `name` says what the matrix is, if it is not the data.
void check_values(const MatrixView& values, std::string_view name = {});

/// Throws DataError unless the weights are usable, and otherwise returns their sizes, if any.
std::optional<Magnitudes> check_weights(std::span<const double> weights, std::int64_t rows);

/// Throws ConfigError, naming the option and its value, unless low <= value <= high.
void check_range(std::string_view option, double value, double low, double high);

}  // namespace covey
