// Every primitive of every fast back end against the reference, on awkward data and shapes.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>

#include "kernels/steps/mass.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/seeding_steps.hpp"
#include "tests/support/cases.hpp"

namespace covey::testing {
namespace {

/// All that a few assignments and a measurement give.
struct Assigned {
  std::vector<std::vector<std::int32_t>> labels;
  std::vector<double> sums;
  std::vector<double> tallies;
  std::vector<double> distances;
  std::vector<double> within;
  std::vector<std::int64_t> sizes;
};

Assigned assign_on(const std::string& backend, const Case& c) {
  Session session{backend, c};
  Engine& engine = session.engine;
  const Shape shape = c.shape;
  const std::int64_t n = c.sample.n;
  ClusterSums sums = engine.sum_layout();
  engine.reserve({.shape = shape, .sums = sums, .many_passes = c.sample.seed % 3 != 0});
  const auto words = engine.zeros<std::int64_t>(shape.centers() * sums.record_words());
  const auto tallies = engine.zeros<AssignTally>(shape.sets);
  const auto labels = engine.allocate<std::int32_t>(shape.sets * n);
  const auto values = engine.allocate<double>(shape.values());
  const Centers centers{values.data(), shape};
  sums.words = words.data();
  engine.fill_bytes(labels, 0xff);

  Assigned got;
  for (std::uint64_t pass = 0; pass < 3; ++pass) {
    // Rows, then midpoints of rows, which are not values of the rows' type.
    std::vector<double> points = random_rows(session.rows, shape.centers(), 0);
    const std::vector<double> others = random_rows(session.rows, shape.centers(), pass);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = points[i] / 2 + others[i] / 2;
    engine.upload(values.data(), points.data(), shape.values());
    if (pass == 2) {
      const std::int64_t idle = 1;
      engine.upload(&tallies.data()[shape.sets - 1].idle, &idle, 1);
    }
    engine.assign({centers, labels.data(), sums, tallies.data()});
    got.labels.push_back(to_vector(engine.on_host(labels)));
  }
  const Array<std::int64_t> host_words = engine.on_host(words);
  sums.words = host_words.data();
  for (std::int64_t cluster = 0; cluster < shape.centers(); ++cluster) {
    got.sums.push_back(static_cast<double>(sums.count(cluster)));
    got.sums.push_back(sums.weight(cluster).rounded());
    for (std::int64_t f = 0; f < shape.d; ++f) {
      const DoubleDouble sum =
          sums.value_grid.read(sums.record(cluster) + sums.value_word(0, f), shape.d);
      got.sums.insert(got.sums.end(), {sum.hi, sum.lo});
    }
  }
  for (const AssignTally& tally : engine.on_host(tallies)) {
    got.tallies.insert(got.tallies.end(), {static_cast<double>(tally.moved), tally.gain.value()});
  }

  engine.assign({.centers = centers, .labels = labels.data()});
  got.labels.push_back(to_vector(engine.on_host(labels)));
  const auto distances = engine.allocate<double>(shape.sets * n);
  const auto within = engine.zeros<ExactSum>(shape.centers());
  const auto sizes = engine.zeros<std::int64_t>(shape.centers());
  engine.measure({centers, labels.data(), distances.data(), within.data(), sizes.data()});
  got.distances = to_vector(engine.on_host(distances));
  for (const ExactSum& sum : engine.on_host(within)) got.within.push_back(sum.value());
  got.sizes = to_vector(engine.on_host(sizes));
  return got;
}

struct Seeded {
  std::vector<std::vector<std::int64_t>> drawn;
  std::vector<std::vector<std::int64_t>> gains;
  std::vector<std::vector<std::uint32_t>> closer;
  std::vector<std::vector<double>> nearest;
};

Seeded seed_on(const std::string& backend, const Case& c) {
  Session session{backend, c};
  Engine& engine = session.engine;
  const Shape shape{c.shape.sets, std::min(c.shape.k, max_candidates), c.shape.d};
  const std::int64_t n = c.sample.n;
  engine.reserve({.shape = c.shape, .candidates = shape.k, .many_passes = true});
  const auto nearest = engine.allocate<double>(shape.sets * n);
  const auto closer = engine.allocate<std::uint32_t>(shape.sets * n);
  const auto bits = engine.allocate<std::uint64_t>(shape.centers());
  const auto drawn = engine.allocate<std::int64_t>(shape.centers());
  const auto gains = engine.allocate<std::int64_t>(shape.centers());
  const auto peaks = engine.allocate<double>(shape.sets);
  const auto values = engine.allocate<double>(shape.values());
  const auto winners =
      engine.upload(std::vector(shape.sets, static_cast<std::int32_t>(shape.k - 1)));
  const Centers candidates{values.data(), shape};

  Seeded got;
  for (std::int64_t round = 0; round < 3; ++round) {
    engine.for_each({steps::DrawBits{{c.sample.seed}, 0, shape.sets, round, shape.k, bits.data()}});
    engine.draw({shape.sets, shape.k, round > 0 ? nearest.data() : nullptr, bits.data(),
                 peaks.data(), drawn.data()});
    got.drawn.push_back(to_vector(engine.on_host(drawn)));
    engine.for_each({steps::GatherRows{engine.rows(), drawn.data(), drawn.size(), values.data()}});
    if (round > 0) {
      engine.try_candidates(
          {candidates, nearest.data(), peaks.data(), closer.data(), gains.data()});
      got.gains.push_back(to_vector(engine.on_host(gains)));
      got.closer.push_back(to_vector(engine.on_host(closer)));
    }
    engine.adopt_candidate(
        {candidates, winners.data(), round > 0 ? closer.data() : nullptr, nearest.data()});
    got.nearest.push_back(to_vector(engine.on_host(nearest)));
  }
  return got;
}

std::vector<double> pairwise_on(const std::string& backend, const Case& c) {
  Session session{backend, c};
  Engine& engine = session.engine;
  const Shape shape{1, c.shape.k, c.shape.d};
  const std::int64_t count = 45;
  engine.reserve({.shape = shape});
  const auto values = engine.upload(random_rows(session.rows, shape.k, 1));
  const auto out = engine.allocate<double>(count * shape.k);
  engine.pairwise({{values.data(), shape}, c.sample.n - count, count, out.data()});
  return to_vector(engine.on_host(out));
}

using Primitives = OnBackend;

TEST_P(Primitives, AssignAndMeasureMatchTheReference) {
  for (const Case& c : cases()) {
    SCOPED_TRACE(c.sample.describe());
    const Assigned want = assign_on("reference", c);
    const Assigned got = assign_on(GetParam(), c);
    ASSERT_EQ(got.labels, want.labels);
    EXPECT_EQ(got.sums, want.sums);
    EXPECT_EQ(got.tallies, want.tallies);
    EXPECT_EQ(got.distances, want.distances);
    EXPECT_EQ(got.within, want.within);
    EXPECT_EQ(got.sizes, want.sizes);
  }
}

TEST_P(Primitives, SeedingMatchesTheReference) {
  for (const Case& c : cases()) {
    SCOPED_TRACE(c.sample.describe());
    const Seeded want = seed_on("reference", c);
    const Seeded got = seed_on(GetParam(), c);
    ASSERT_EQ(got.drawn, want.drawn);
    EXPECT_EQ(got.gains, want.gains);
    EXPECT_EQ(got.closer, want.closer);
    EXPECT_EQ(got.nearest, want.nearest);
  }
}

TEST_P(Primitives, PairwiseIsWithinItsTolerance) {
  for (const Case& c : cases()) {
    const std::vector<double> want = pairwise_on("reference", c);
    const std::vector<double> got = pairwise_on(GetParam(), c);
    for (std::size_t i = 0; i < want.size(); ++i) {
      ASSERT_NEAR(got[i], want[i], Pairwise::tolerance * want[i]) << c.sample.describe();
    }
  }
}

TEST_P(Primitives, SurveyMatchesTheReference) {
  for (const Case& c : cases()) {
    const Magnitudes want = Session{"reference", c}.engine.magnitudes();
    const Magnitudes got = Session{GetParam(), c}.engine.magnitudes();
    EXPECT_EQ(got.largest, want.largest) << c.sample.describe();
    EXPECT_EQ(got.smallest, want.smallest) << c.sample.describe();
  }
}

// Rows along the line between two centres, dense around its midpoint, at every distance from it
// from well outside a screen's error down to the last bit.
TEST_P(Primitives, RowsBesideABoundaryGetTheExactLabel) {
  for (const std::int64_t d : {1, 2, 9, 64, 200}) {
    const Shape shape{1, d < 64 ? 2 : 40, d};
    const Matrix cloud = Sample{Kind::blobs, DType::float64, shape.k, d, 5}.rows();
    const Matrix rows = matrix_of(DType::float64, 600, d, [&](std::int64_t row, std::int64_t f) {
      const double nudge = (row % 2 == 0 ? 1 : -1) * std::exp2(-static_cast<double>(row) / 11);
      return std::lerp(cloud(0, f), cloud(1, f), 0.5 + nudge);
    });
    const auto labels_on = [&](const std::string& backend) {
      Bench bench{backend, rows};
      bench.engine.reserve({.shape = shape, .many_passes = true});
      const auto values = bench.engine.upload(values_of(cloud));
      const auto labels = bench.engine.allocate<std::int32_t>(rows.rows());
      bench.engine.assign({.centers = {values.data(), shape}, .labels = labels.data()});
      return to_vector(bench.engine.on_host(labels));
    };
    EXPECT_EQ(labels_on(GetParam()), labels_on("reference")) << "d = " << d;
  }
}

TEST_P(Primitives, TheLowestAndHighestDrawsLandOnRowsWithMass) {
  const Matrix rows = column({1, 2, 3, 4, 5, 6});
  Bench bench{GetParam(), rows};
  Engine& engine = bench.engine;
  engine.reserve({.shape = {2, 2, 1}, .candidates = 2});
  const auto nearest = engine.upload<double>({0, 1e-30, 0.1, 0.7, 1e-30, 0, 0, 0, 0, 0, 0, 0});
  constexpr std::uint64_t highest = std::numeric_limits<std::uint64_t>::max();
  const auto bits = engine.upload<std::uint64_t>({0, highest, 0, highest});
  const auto peaks = engine.allocate<double>(2);
  const auto drawn = engine.allocate<std::int64_t>(4);
  engine.draw({2, 2, nearest.data(), bits.data(), peaks.data(), drawn.data()});
  EXPECT_EQ(to_vector(engine.on_host(drawn)), (std::vector<std::int64_t>{1, 4, -1, -1}));
  EXPECT_EQ(to_vector(engine.on_host(peaks)), (std::vector{0.7, 0.0}));
}

COVEY_ON_FAST_BACKENDS(Primitives);

}  // namespace
}  // namespace covey::testing
