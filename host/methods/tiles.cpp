#include "host/methods/tiles.hpp"

#include <algorithm>

#include "kernels/steps/descent_steps.hpp"
#include "kernels/steps/membership_steps.hpp"

namespace covey {

std::vector<double> penalties_of(std::span<const double> priors, double m, std::int64_t k) {
  std::vector<double> penalties(k, 1);
  std::ranges::transform(priors, penalties.begin(), [&](double p) { return penalty_of(p, m); });
  return penalties;
}

std::int64_t tile_rows(std::int64_t n, std::int64_t k) {
  return std::min(n, ceil_div(1 << 20, k));
}

void for_blank_tiles(Engine& engine, std::int64_t k, const Buffer<double>& penalties,
                     const TileVisitor& visit) {
  const std::int64_t n = engine.rows().n;
  const std::int64_t block_rows = tile_rows(n, k);
  const auto values = engine.allocate<double>(block_rows * k);
  for (std::int64_t first = 0; first < n; first += block_rows) {
    const std::int64_t count = std::min(block_rows, n - first);
    visit(first, {values.data(), count, k, penalties.data()}, values);
    engine.report({.stage = "distances", .done = first + count, .total = n});
  }
}

void for_tiles(Engine& engine, const Centers& centers, const Buffer<double>& penalties,
               const TileVisitor& visit) {
  for_blank_tiles(engine, centers.shape.k, penalties,
                  [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>& memory) {
                    engine.pairwise({centers, first, tile.count, tile.values});
                    visit(first, tile, memory);
                  });
}

Buffer<std::int32_t> label_rows(Engine& engine, const Centers& centers,
                                std::span<const double> priors, double m) {
  auto labels = engine.allocate<std::int32_t>(engine.rows().n);
  if (priors.empty()) {
    engine.assign({.centers = centers, .labels = labels.data()});
    return labels;
  }
  for_tiles(engine, centers, engine.upload(penalties_of(priors, m, centers.shape.k)),
            [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
              engine.for_each(
                  {steps::LabelWithPenalties{tile, engine.rows(), centers, first, labels.data()}});
            });
  return labels;
}

}  // namespace covey
