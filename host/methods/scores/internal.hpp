#pragma once

#include "covey/scores.hpp"
#include "host/engine/engine.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

/// The weighted mean of the rows' silhouettes. Nothing for one cluster, or one row in each.
std::optional<double> mean_silhouette(Engine& engine, std::span<const std::int32_t> labels,
                                      bool squared = false);

/// The labels of these rows.
std::vector<std::int32_t> labels_of(std::span<const std::int32_t> labels,
                                    std::span<const std::int64_t> rows);

/// Numbers the clusters that have some weight. Rows of no weight are put in the first.
Labelling with_weight(const Rows& rows, std::span<const std::int32_t> labels);

/// A row with no label must have no weight.
ScoreValues score_rows(Engine& engine, std::span<const std::int32_t> labels,
                       std::span<const Score> scores, const ScoreOptions& options,
                       std::uint64_t seed);

}  // namespace covey
