#include "host/methods/maximin.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/cluster_means.hpp"
#include "host/methods/seeding.hpp"
#include "kernels/steps/farthest_steps.hpp"
#include "kernels/steps/row_steps.hpp"

namespace covey {

void seed_maximin(Engine& engine, const Centers& centers, std::int64_t first_center,
                  std::span<const std::int64_t> set_aside) {
  const Rows& rows = engine.rows();
  const std::int64_t k = centers.shape.k;
  // Rows that may not be taken start below every distance.
  std::vector<double> start(rows.n, HUGE_VAL);
  for (const std::int64_t row : set_aside) start[row] = -0.5;
  for (std::int64_t row = 0; row < rows.n; ++row) {
    if (engine.data().rows().weight(row) == 0) start[row] = -1;
  }
  const std::int64_t parts = std::min<std::int64_t>(ceil_div(rows.n, 64), 4096);
  const Buffer<double> nearest = engine.upload(start);
  const auto latest = engine.allocate<double>(rows.n);
  const auto farthest = engine.allocate<std::int64_t>(parts);
  const auto winner = engine.zeros<std::int32_t>(1);
  const Dissimilarity dissimilarity = engine.data().dissimilarity();
  engine.reserve({.shape = {1, 1, rows.d}, .candidates = 1});

  const auto count_in = [&](double* point) {
    if (dissimilarity.kind == Dissimilarity::Kind::squared) {
      engine.adopt_candidate({{point, {1, 1, rows.d}}, winner.data(), nullptr, latest.data()});
    } else {
      engine.for_each({steps::MeasureToPoint{rows, dissimilarity, point, latest.data()}});
    }
    engine.for_each({steps::FindFarthestInParts{rows.n, parts, latest.data(), nearest.data(),
                                                farthest.data()}});
  };
  std::int64_t placed = first_center;
  const auto place_farthest = [&] {
    engine.for_each({steps::FindFarthest{parts, nearest.data(), farthest.data()},
                     steps::GatherRows{rows, farthest.data(), 1, centers.at(0, placed++)}});
  };
  if (placed == 0) {
    const Buffer<double> mean = engine.upload(grand_mean(engine));
    count_in(mean.data());
    place_farthest();
    engine.upload(nearest.data(), start.data(), rows.n);
  }
  for (std::int64_t c = 0; c + 1 < placed; ++c) count_in(centers.at(0, c));
  const auto add_center = [&] {
    count_in(centers.at(0, placed - 1));
    place_farthest();
  };
  const auto wait = [&] {
    engine.on_host(winner);
    return false;
  };
  if (!engine.iterate({"seeding", k - placed, add_center, wait, /*time_share=*/0.5})) {
    seed_forgy(engine, centers, {}, placed);
  }
}

}  // namespace covey
