#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cpu/tile_walker.hpp"
#include "kernels/cpu/workers.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/samples.hpp"

namespace covey::testing {
namespace {

/// The least and the greatest ratio of a floor to its distance, among different rows.
std::pair<double, double> floor_ratios(const std::string& instructions, const Matrix& values,
                                       Dissimilarity metric) {
  const Rows rows = rows_of(values);
  const auto backend = make_backend("cpu");
  const Threads threads{1};
  const cpu::Workers workers{*backend, rows, threads};
  const cpu::PairKernels kernels = cpu::pair_kernels(instructions);
  cpu::TileWalker walker{*backend, workers.task(0, 0, 0), kernels};
  const Pairs pairs{metric, {.count = 70}, {.count = rows.n}};
  walker.reserve(pairs);
  walker.choose(pairs, 0, pairs.queries.count, cpu::TileArithmetic::floors);
  double least = HUGE_VAL;
  double greatest = 0;
  walker.walk(0, rows.n, [&](const cpu::Tile& tile) {
    for (std::int64_t t = 0; t < tile.targets; ++t) {
      for (std::int64_t q = 0; q < tile.queries; ++q) {
        const double floor = tile.values[t * cpu::tile_queries + q];
        const double exact =
            metric(RowOf{rows, tile.first_query + q}, RowOf{rows, tile.first_target + t}, rows.d);
        if (floor == 0 && exact == 0) continue;
        least = std::min(least, floor / exact);
        if (!(floor / exact <= greatest)) greatest = floor / exact;
      }
    }
  });
  return {least, greatest};
}

TEST(Floors, AreNeverAboveTheDistanceAndUsuallyCloseToIt) {
  for (const std::string& instructions : cpu_instruction_sets()) {
    for (int kind = 0; kind < kinds; ++kind) {
      const Sample sample{static_cast<Kind>(kind), kind % 2 == 0 ? DType::float64 : DType::float32,
                          101, 6 + 7 * kind, 1};
      const Dissimilarity metric{kind % 3 == 0 ? Dissimilarity::Kind::squared
                                               : Dissimilarity::Kind::euclidean};
      const auto [least, greatest] = floor_ratios(instructions, sample.rows(), metric);
      EXPECT_LE(greatest, 1) << instructions << ", " << sample.describe();
      if (sample.kind == Kind::blobs) {
        EXPECT_GT(least, 0.8) << instructions;
      }
    }
  }
}

}  // namespace
}  // namespace covey::testing
