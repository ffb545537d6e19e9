#include "tests/kernels/cuda/assign_counts.hpp"

#include "host/engine/engine.hpp"
#include "kernels/steps/random.hpp"
#include "tests/support/samples.hpp"

namespace covey::testing {

AssignCounts count_assignment(std::int64_t n, const Shape& shape, DType dtype,
                              cuda::Screen screen) {
  const Random random{.seed = 1, .purpose = Purpose::generate};
  const auto bell = [&](std::int64_t stream, std::int64_t row, std::int64_t f) {
    return 2 * (random.uniform(stream, f, row) + random.uniform(stream + 1, f, row) +
                random.uniform(stream + 2, f, row)) -
           3;
  };
  const Matrix means = matrix_of(dtype, shape.centers(), shape.d,
                                 [&](auto center, auto f) { return bell(0, center, f); });
  const Matrix rows = matrix_of(dtype, n, shape.d, [&](auto row, auto f) {
    return means(row % shape.k, f) + bell(3, row, f);
  });
  const PreparedRows data{rows, {}, {}, Metric::sqeuclidean, Threads{1}};
  Engine engine{cuda::make_backend({}, screen), data, {}};
  ClusterSums sums = engine.sum_layout();
  engine.reserve({.shape = shape, .sums = sums, .many_passes = true});
  const auto words = engine.zeros<std::int64_t>(shape.centers() * sums.record_words());
  const auto tallies = engine.zeros<AssignTally>(shape.sets);
  const auto labels = engine.allocate<std::int32_t>(shape.sets * n);
  const auto values = engine.upload(values_of(means));
  sums.words = words.data();
  const Centers centers{values.data(), shape};
  engine.assign({.centers = centers, .labels = labels.data()});
  engine.on_host(tallies);

  simt::reset_counters();
  engine.assign({centers, labels.data(), sums, tallies.data()});
  engine.on_host(tallies);
  return {simt::traffic_of(""), simt::counters().mma_instructions};
}

}  // namespace covey::testing
