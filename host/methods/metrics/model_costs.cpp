#include "host/methods/metrics/model_costs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "kernels/steps/centroid_steps.hpp"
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

ModelCosts::Filler ModelCosts::from_shares() const {
  const CategoryShares& centroids = model_.centroids;
  const std::int64_t d = engine_.rows().d;
  CentroidBatch batch{.slots = std::ssize(centroids.values), .k = model_.centers.rows()};
  std::vector<double> padded(batch.set_size());
  for (std::int64_t slot = 0; slot < batch.slots; ++slot) {
    std::copy_n(&centroids.shares[slot * batch.k], batch.k, &padded[slot * batch.stride()]);
  }
  const auto shares = engine_.upload(padded);
  batch.shares = shares.data();
  const auto starts = engine_.upload(centroids.starts);
  const auto values = engine_.upload(centroids.values);
  const std::int64_t block_rows = std::min(engine_.rows().n, ceil_div(1 << 20, d));
  const auto slots = engine_.allocate<std::int32_t>(block_rows * d);
  return [this, d, batch, shares, starts, values, block_rows, slots](std::int64_t first,
                                                                     const DistanceTile& tile) {
    for (std::int64_t done = 0; done < tile.count; done += block_rows) {
      const std::int64_t count = std::min(block_rows, tile.count - done);
      engine_.for_each(
          {steps::FindSlots{engine_.rows(),
                            {starts.data(), values.data(), batch.slots},
                            first + done,
                            count,
                            slots.data()},
           steps::CostsByShares{batch, slots.data(), count, d, tile.values + done * tile.k}});
    }
  };
}

void ModelCosts::for_tiles(const TileVisitor& visit) const {
  const Filler fill = model_.metric == Metric::precomputed ? from_medoids()
                      : model_.centroids.starts.empty()    ? from_centers()
                                                           : from_shares();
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
