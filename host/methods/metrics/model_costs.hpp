#pragma once

#include <functional>

#include "covey/result.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/tiles.hpp"

namespace covey {

/// The exact costs of an engine's rows at a model's centres, under any metric, in the terms of
/// PreparedRows::dissimilarity. It needs no `reserve`.
class ModelCosts {
 public:
  /// The model must outlive this.
  ModelCosts(Engine& engine, const Model& model) : engine_(engine), model_(model) {}

  /// Visits tiles of all costs, in row order.
  void for_tiles(const TileVisitor& visit) const;

  /// Each row's nearest centre and its cost there.
  Partition partition() const;

 private:
  using Filler = std::function<void(std::int64_t first_row, const DistanceTile& tile)>;

  Filler from_centers() const;
  Filler from_medoids() const;
  Filler from_shares() const;

  Engine& engine_;
  const Model& model_;
};

}  // namespace covey
