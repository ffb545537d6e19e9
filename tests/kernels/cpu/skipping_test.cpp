// The int8 screen and the bounds, through sequences of centres that move as no fit would move them.
#include <cmath>

#include "host/methods/kmeans.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

class Skipping : public OnBackend {};

/// Assigns with sums, so that the back end keeps its bounds.
struct Walker {
  Walker(const std::string& backend, const Matrix& rows, const Shape& batch)
      : bench(backend, rows),
        shape(batch),
        sums(bench.engine.sum_layout()),
        words(bench.engine.zeros<std::int64_t>(shape.centers() * sums.record_words())),
        tallies(bench.engine.zeros<AssignTally>(shape.sets)),
        labels(bench.engine.allocate<std::int32_t>(shape.sets * rows.rows())) {
    bench.engine.reserve({.shape = shape, .sums = sums, .many_passes = true});
    bench.engine.fill_bytes(labels, 0xff);
    sums.words = words.data();
  }

  Labels assign(const Doubles& centers) {
    const Buffer<double> values = bench.engine.upload(centers);
    bench.engine.assign({{values.data(), shape}, labels.data(), sums, tallies.data()});
    return to_vector(bench.engine.on_host(labels));
  }

  Bench bench;
  Shape shape;
  ClusterSums sums;
  Buffer<std::int64_t> words;
  Buffer<AssignTally> tallies;
  Buffer<std::int32_t> labels;
};

/// Moves some centres towards rows: in turn a few by a hair, all a little, a few far, and none.
void disturb(Doubles& centers, const Matrix& rows, std::uint64_t step) {
  const std::int64_t d = rows.cols();
  constexpr std::array shares{1e-7, 0.003, 0.3, 0.0, 0.05, 1.0};
  const Doubles targets = random_rows(rows, std::ssize(centers) / d, step + 100);
  for (std::int64_t i = 0; i < std::ssize(centers); ++i) {
    if (step % 6 != 1 && seeded_below(step, i / d, 12) != 0) continue;
    centers[i] = round_to(rows.dtype(), std::lerp(centers[i], targets[i], shares.at(step % 6)));
  }
}

TEST_P(Skipping, KeepsEveryLabelExact) {
  constexpr std::array shapes{Shape{1, 200, 67}, Shape{2, 61, 2}, Shape{2, 97, 130},
                              Shape{1, 301, 5}, Shape{1, 390, 33}};
  for (std::uint64_t seed = 0; seed < 3L * kinds; ++seed) {
    const Shape shape = shapes.at(seed % shapes.size());
    const Sample sample{static_cast<Kind>(seed % kinds),
                        seed % 2 == 0 ? DType::float32 : DType::float64, 701, shape.d, seed};
    SCOPED_TRACE(sample.describe());
    const Matrix rows = sample.rows();
    Walker want{"reference", rows, shape};
    Walker got{GetParam(), rows, shape};
    Doubles centers = random_rows(rows, shape.centers(), seed);
    for (std::uint64_t step = 0; step < 8; ++step) {
      ASSERT_EQ(got.assign(centers), want.assign(centers)) << "step " << step;
      disturb(centers, rows, step);
    }
  }
}

TEST_P(Skipping, LongFitsKeepTheBitsOfTheReference) {
  for (const auto [n, k, d] : {Shape{9000, 70, 2}, Shape{1500, 200, 64}}) {
    const Matrix rows = matrix_of(DType::float32, n, d, [](auto i, auto f) {
      return static_cast<double>(seeded_below(f, i, 1000)) / (1 + f % 7);
    });
    const KMeans method{.k = k, .n_init = 2, .max_iter = 25, .tol = 0};
    Bench want{"reference", rows};
    Bench got{GetParam(), rows};
    expect_same_fit(fit_method(got.engine, method, {}), fit_method(want.engine, method, {}));
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, Skipping, ::testing::ValuesIn(cpu_backends()), backend_name);

}  // namespace
}  // namespace covey::testing
