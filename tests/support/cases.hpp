// The rows and shapes on which primitives are compared with the reference.
#pragma once

#include <array>

#include "tests/support/backends.hpp"
#include "tests/support/samples.hpp"

namespace covey::testing {

struct Case {
  Sample sample;
  Shape shape;
  bool weighted;
};

/// Each kind of data in both types, on shapes that rotate through sizes off every tile.
inline std::vector<Case> cases() {
  constexpr std::array shapes{Shape{1, 1, 1},   Shape{3, 5, 2},    Shape{1, 16, 3},
                              Shape{2, 31, 15}, Shape{1, 300, 4},  Shape{1, 7, 129},
                              Shape{2, 67, 33}, Shape{1, 257, 17}, Shape{4, 10, 16},
                              Shape{1, 3, 40},  Shape{1, 130, 72}};
  std::vector<Case> all;
  for (std::uint64_t seed = 0; seed < 4L * kinds; ++seed) {
    const Shape shape = shapes.at(seed % shapes.size());
    const Sample sample{static_cast<Kind>(seed % kinds),
                        seed / kinds % 2 == 0 ? DType::float32 : DType::float64,
                        200 + seeded_below(seed, 0, 300), shape.d, seed};
    all.push_back({sample, shape, seed % 4 == 1});
  }
  return all;
}

/// One case on one back end.
struct Session {
  Session(const std::string& backend, const Case& c)
      : rows(c.sample.rows()),
        weights(c.weighted ? c.sample.weights() : std::vector<double>{}),
        bench(backend, rows, weights),
        engine(bench.engine) {}

  Matrix rows;
  std::vector<double> weights;
  Bench bench;
  Engine& engine;
};

}  // namespace covey::testing
