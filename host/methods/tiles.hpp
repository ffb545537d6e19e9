// Work on all distances of all rows, a bounded block at a time.
#pragma once

#include <functional>
#include <span>

#include "host/engine/engine.hpp"
#include "kernels/steps/membership_steps.hpp"

namespace covey {

/// Each centre's factor on distances under these priors: all 1 if there are none.
std::vector<double> penalties_of(std::span<const double> priors, double m, std::int64_t k);

/// The most rows in a tile.
std::int64_t tile_rows(std::int64_t n, std::int64_t k);

using TileVisitor = std::function<void(std::int64_t first_row, const DistanceTile& tile,
                                       const Buffer<double>& memory)>;

/// Visits tiles of k columns that cover the rows, in order. They come unfilled.
void for_blank_tiles(Engine& engine, std::int64_t k, const Buffer<double>& penalties,
                     const TileVisitor& visit);

/// The same, filled with squared distances.
void for_tiles(Engine& engine, const Centers& centers, const Buffer<double>& penalties,
               const TileVisitor& visit);

/// Each row's centre of largest membership: without priors, the nearest. The engine must be
/// reserved for these centres.
Buffer<std::int32_t> label_rows(Engine& engine, const Centers& centers,
                                std::span<const double> priors = {}, double m = 0);

}  // namespace covey
