#include "tests/kernels/cuda/pass_counts.hpp"

#include "host/engine/arithmetic.hpp"
#include "host/engine/engine.hpp"
#include "kernels/steps/random.hpp"
#include "tests/support/samples.hpp"

namespace covey::testing {
namespace {

/// Of variance 1.
double bell(std::int64_t stream, std::int64_t row, std::int64_t feature) {
  const std::uint64_t bits = Random{.seed = 1}.bits(stream, feature, row);
  constexpr std::uint64_t part = (1 << 21) - 1;
  return static_cast<double>((bits & part) + (bits >> 21 & part) + (bits >> 42 & part)) * 0x1p-20 -
         3;
}

struct Stage {
  Stage(std::int64_t n, const Shape& shape, cuda::Screen screen)
      : mixture(n, shape),
        data(mixture.rows, {}, {}, Metric::sqeuclidean, Threads{1}),
        engine(cuda::make_backend({}, screen), data, {}),
        values(engine.upload(values_of(mixture.centers))),
        centers{values.data(), shape} {}

  template <class Work>
  PassCounts count(Work work) {
    engine.download(values.data(), 1);
    simt::reset_counters();
    work();
    engine.download(values.data(), 1);
    return {simt::traffic_of(""), simt::counters().mma_instructions,
            simt::counters().wgmma_instructions};
  }

  Mixture mixture;
  PreparedRows data;
  Engine engine;
  Buffer<double> values;
  Centers centers;
};

}  // namespace

Mixture::Mixture(std::int64_t n, const Shape& shape)
    : centers(matrix_of(DType::float32, shape.centers(), shape.d,
                        [](auto center, auto f) { return bell(0, center, f); })),
      rows(matrix_of(DType::float32, n, shape.d, [&](auto row, auto f) {
        return centers(seeded_below(1, row, shape.k), f) + bell(1, row, f);
      })) {}

AssignCounts count_assignments(std::int64_t n, const Shape& shape, cuda::Screen screen) {
  Stage stage{n, shape, screen};
  Engine& engine = stage.engine;
  ClusterSums sums = engine.sum_layout();
  engine.reserve({.shape = shape, .sums = sums, .many_passes = true});
  const auto words = engine.zeros<std::int64_t>(shape.centers() * sums.record_words());
  const auto tallies = engine.zeros<AssignTally>(shape.sets);
  const auto labels = engine.allocate<std::int32_t>(shape.sets * n);
  sums.words = words.data();
  engine.assign({.centers = stage.centers, .labels = labels.data()});
  const auto assign = [&] { engine.assign({stage.centers, labels.data(), sums, tallies.data()}); };
  return {stage.count(assign), stage.count(assign)};
}

PassCounts count_soft_assignment(std::int64_t n, const Shape& shape, SoftKind kind,
                                 bool with_sums) {
  Stage stage{n, shape, cuda::Screen::float32};
  Engine& engine = stage.engine;
  engine.reserve({.shape = {1, shape.k, shape.d}, .soft_shape = shape, .soft_sums = with_sums});
  SoftSums sums{.d = shape.d};
  const auto words = engine.allocate<double>(shape.centers() * sums.record_words());
  const auto costs = engine.allocate<double>(shape.sets);
  if (with_sums) sums.words = words.data();
  return stage.count([&] {
    engine.soft_assign({.centers = stage.centers,
                        .rule = {kind},
                        .arithmetic = fast_arithmetic(engine, {kind}, shape.k),
                        .costs = costs.data(),
                        .sums = sums});
  });
}

}  // namespace covey::testing
