#include "host/methods/ensembles/settle.hpp"

#include <algorithm>

#include "covey/error.hpp"
#include "host/methods/cluster_means.hpp"
#include "host/methods/tiles.hpp"

namespace covey {

Partition settle(Engine& engine, const Labelling& clusters, std::int64_t k, bool with_distances) {
  const Rows& rows = engine.data().rows();
  std::vector<std::int32_t> numbers(clusters.count, no_label);
  std::int32_t filled = 0;
  for (std::int64_t row = 0; row < rows.n; ++row) {
    const std::int32_t label = clusters.labels[row];
    if (label >= 0 && numbers[label] < 0 && rows.weight(row) > 0) numbers[label] = filled++;
  }
  if (filled == 0) {
    throw DataError{{.place = "the members",
                     .cause = "they label no row that has any weight",
                     .remedy = "give members that label the rows"}};
  }
  std::vector<std::int32_t> labels(rows.n);
  std::ranges::transform(clusters.labels, labels.begin(),
                         [&](std::int32_t label) { return label < 0 ? no_label : numbers[label]; });

  const Shape shape{1, std::max<std::int64_t>(k, filled), rows.d};
  std::vector<double> means(shape.values());
  const auto values = engine.allocate<double>(shape.values());
  const Centers centers{values.data(), shape};
  Buffer<std::int32_t> on_device;
  const auto take_means = [&] {
    on_device = engine.upload(labels);
    move_to_means(engine, cluster_means(engine, on_device.data(), filled), means);
    for (std::int64_t c = filled; c < shape.k; ++c)
      std::copy_n(&means[0], rows.d, &means[c * rows.d]);
    engine.upload(values.data(), means.data(), values.size());
  };
  engine.reserve({.shape = shape});
  take_means();
  if (std::ranges::min(labels) < 0) {
    const Array<std::int32_t> nearest = engine.on_host(label_rows(engine, centers));
    for (std::int64_t row = 0; row < rows.n; ++row) {
      if (labels[row] < 0) labels[row] = nearest[row];
    }
    take_means();
  }
  return best_partition(engine, centers, on_device, with_distances);
}

}  // namespace covey
