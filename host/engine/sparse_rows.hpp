// What the host checks and works out about sparse rows, in time that follows their stored values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "covey/error.hpp"
#include "covey/matrix.hpp"
#include "covey/settings.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// Thrown, before any work, by whatever takes dense rows only.
class NeedsDenseRows : public ConfigError {
 public:
  /// `what` is the subject of "cannot take sparse rows".
  NeedsDenseRows(std::string_view what, std::string_view remedy);
};

/// For a method or a score.
[[noreturn]] void refuse_sparse_rows();

/// Throws NeedsDenseRows unless sparse rows can be measured and scaled so.
void check_sparse_space(Metric metric, Scale scale);

/// As check_shape, which refuses sparse rows, and their index too.
void check_sparse_shape(const MatrixView& rows);

/// The row and column of the first value that is not within ±`limit`.
std::optional<std::pair<std::int64_t, std::int64_t>> first_stored_beyond(const MatrixView& rows,
                                                                         double limit);

/// Each feature's least and greatest value among the rows of positive weight.
std::pair<std::vector<double>, std::vector<double>> sparse_ranges(const Rows& rows);

/// As cluster_means.
Matrix sparse_cluster_means(const MatrixView& view, std::span<const double> weights,
                            std::span<const std::int32_t> labels, std::int64_t k);

}  // namespace covey
