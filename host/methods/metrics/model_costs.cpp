#include "host/methods/metrics/model_costs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "kernels/steps/metric_steps.hpp"

namespace covey {

ModelCosts::Filler ModelCosts::from_centers() const {
  const Shape shape{1, model_.centers.rows(), model_.centers.cols()};
  const auto values = engine_.upload(to_doubles(model_.centers));
  const auto grouped = engine_.allocate<double>(CenterGroups{.shape = shape}.size());
  const auto categorical = engine_.upload(model_.categorical);
  const MetricCosts costs{engine_.rows(),
                          {engine_.data().dissimilarity().kind, model_.gamma, categorical.data()},
                          {grouped.data(), shape}};
  engine_.for_each({steps::GroupCenters{{values.data(), shape}, costs.centers}});
  return [this, costs, values, grouped, categorical](std::int64_t first, const DistanceTile& tile) {
    engine_.for_each({steps::CostsByMetric{costs, first, tile.count, tile.values}});
  };
}

ModelCosts::Filler ModelCosts::from_medoids() const {
  return [this, medoids = engine_.upload(model_.medoids)](std::int64_t first,
                                                          const DistanceTile& tile) {
    engine_.for_each({steps::GivenCosts{engine_.rows(), medoids.data(), tile.k, first, tile.count,
                                        tile.values}});
    const Array<double> costs = engine_.download(tile.values, tile.count * tile.k);
    const auto* const wrong = std::ranges::find_if(costs, [](double cost) { return cost < 0; });
    if (wrong == costs.end()) return;
    const std::int64_t at = wrong - costs.begin();
    throw DataError{{.place = fmt::format("row {}, column {}", first + at / tile.k,
                                          model_.medoids[at % tile.k]),
                     .cause = fmt::format("the distance {} is negative", *wrong),
                     .remedy = "give distances, not similarities"}};
  };
}

void ModelCosts::for_tiles(const TileVisitor& visit) const {
  const Filler fill = model_.metric == Metric::precomputed ? from_medoids() : from_centers();
  const std::int64_t k = model_.centers.rows();
  for_blank_tiles(engine_, k, engine_.upload(penalties_of(model_.priors, model_.fuzziness, k)),
                  [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>& memory) {
                    fill(first, tile);
                    visit(first, tile, memory);
                  });
}

Partition ModelCosts::partition() const {
  const auto labels = engine_.allocate<std::int32_t>(engine_.rows().n);
  const auto least = engine_.allocate<double>(engine_.rows().n);
  for_tiles([&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
    engine_.for_each({steps::LeastInTile{tile.values, tile.count, tile.k, labels.data() + first,
                                         least.data() + first}});
  });
  const Array<double> centers(model_.centers.rows() * model_.centers.cols());
  std::ranges::copy(to_doubles(model_.centers), centers.begin());
  return partition_of(engine_, centers, engine_.on_host(labels), engine_.on_host(least));
}

}  // namespace covey
