#include <algorithm>
#include <cmath>

#include "host/methods/pairs/pair_pass.hpp"
#include "tests/support/cases.hpp"

namespace covey::testing {
namespace {

using Measure = Dissimilarity::Kind;

/// One kind of data under one dissimilarity, with sizes off every tile.
struct PairCase {
  Case data;
  Measure measure;
  std::int64_t groups;

  std::string describe() const {
    return data.sample.describe() + ", measure " + std::to_string(static_cast<int>(measure));
  }
};

/// The emulated GPU gets fewer rows.
std::vector<PairCase> pair_cases(const std::string& backend) {
  constexpr std::array dims{1, 9, 2, 33, 8, 17, 70};
  constexpr std::array measures{Measure::euclidean, Measure::squared,    Measure::manhattan,
                                Measure::euclidean, Measure::mismatches, Measure::squared,
                                Measure::euclidean, Measure::given};
  std::vector<PairCase> all;
  for (std::uint64_t seed = 0; seed < (backend == "cuda" ? 1U : 3U) * kinds; ++seed) {
    const Measure measure = measures.at(seed % measures.size());
    const std::int64_t n = backend == "cuda" ? 70 : 150 + seeded_below(seed, 0, 200);
    const Sample sample{static_cast<Kind>(seed % kinds),
                        seed % 2 == 0 ? DType::float32 : DType::float64, n,
                        measure == Measure::given ? n : dims.at(seed % dims.size()), seed};
    all.push_back(
        {{sample, {}, seed % 3 == 1}, measure, seed % 5 == 2 ? 40 : 1 + seeded_below(seed, 1, 4)});
  }
  return all;
}

RowNumbers some_rows(std::int64_t count, std::int64_t n, std::uint64_t seed) {
  RowNumbers rows(count);
  for (std::int64_t i = 0; i < count; ++i) rows[i] = seeded_below(seed, i, n);
  return rows;
}

template <class T>
void append(std::vector<double>& all, Engine& engine, const Buffer<T>& buffer) {
  for (const T value : engine.on_host(buffer)) all.push_back(static_cast<double>(value));
}

class PairReduceTest : public OnBackend {
 protected:
  /// `run` takes an engine and a case, and returns all that it computed.
  template <class Run>
  void expect_as_reference(Run run, double tolerance = 0) {
    for (const PairCase& c : pair_cases(GetParam())) {
      const std::vector<double> want = run(Session{"reference", c.data}.engine, c);
      const std::vector<double> got = run(Session{GetParam(), c.data}.engine, c);
      ASSERT_EQ(got.size(), want.size());
      for (std::size_t i = 0; i < want.size(); ++i) {
        if (got[i] == want[i]) continue;
        ASSERT_LT(std::abs(got[i] - want[i]), tolerance * want[i]) << c.describe() << ", " << i;
      }
    }
  }
};

TEST_P(PairReduceTest, FindsTheNearestAndTheFarthest) {
  expect_as_reference([](Engine& engine, const PairCase& c) {
    const std::int64_t n = engine.rows().n;
    const RowList targets{engine, some_rows(c.groups + c.groups / 2, n, 1)};
    NearestBuffers found{engine, 3, n};
    found.out.sign = c.data.weighted ? -1 : 1;
    EXPECT_TRUE(engine.pair_reduce({{{c.measure}, {.count = n}, targets.set()}, found.out}));
    std::vector<double> all;
    append(all, engine, found.distances);
    append(all, engine, found.places);
    return all;
  });
}

TEST_P(PairReduceTest, SumsDistancesAndDensitiesToTheBit) {
  expect_as_reference([](Engine& engine, const PairCase& c) {
    const std::int64_t n = engine.rows().n;
    const RowList queries{engine, some_rows(n / 2, n, 2)};
    const Pairs pairs{{c.measure}, queries.set(), {.count = n - 3, .first = 3}, c.groups % 2 == 0};
    std::vector<double> all = to_vector(sum_over_targets(engine, "", 1, pairs));
    const double rate = static_cast<double>(n) / all[0];
    for (const double sum : sum_over_targets(engine, "", 1, pairs, {}, rate)) all.push_back(sum);
    return all;
  });
}

TEST_P(PairReduceTest, SumsByGroupWithinItsTolerance) {
  const auto run = [](Engine& engine, const PairCase& c) {
    const std::int64_t n = engine.rows().n;
    const RowList rows{engine, some_rows(n, n, 3)};
    std::vector<std::int32_t> groups(n);
    for (std::int64_t i = 0; i < n; ++i)
      groups[i] = static_cast<std::int32_t>(i * i * c.groups / n / n);
    const auto of_rows = engine.upload(groups);
    const auto totals = engine.upload(std::vector<double>(c.groups, 3));
    const auto bases = engine.zeros<double>(c.groups);
    const auto out = engine.allocate<double>(2 * n);
    engine.pair_reduce(
        {{{c.measure}, rows.set(), rows.set()},
         GroupSums{of_rows.data(), totals.data(), bases.data(), out.data(), out.data() + n}});
    return to_vector(engine.on_host(out));
  };
  expect_as_reference(run, GroupSums::tolerance);
}

TEST_P(PairReduceTest, PricesSwapsAndAdditionsToTheBit) {
  expect_as_reference([](Engine& engine, const PairCase& c) {
    const std::int64_t n = engine.rows().n;
    const RowSet rows{.count = n};
    const RowList centers{engine, some_rows(c.groups, n, 4)};
    const NearestBuffers two{engine, 2, n};
    engine.pair_reduce({{{c.measure}, rows, centers.set()}, two.out});
    const Array<double> nearest = engine.on_host(two.distances);
    double total = 0;
    for (std::int64_t i = 0; i < n; ++i) total += engine.data().rows().weight(i) * nearest[i];
    const auto gains = engine.allocate<std::int64_t>(n);
    const auto leaving = engine.allocate<std::int32_t>(n);
    std::vector<double> all;
    for (const std::int64_t k : {c.groups, std::int64_t{0}}) {
      SwapGains swaps{two.out.distances, two.out.distances + n, two.out.places, k};
      swaps.gains = gains.data();
      swaps.leaving = leaving.data();
      swaps.set_grid(total, n);
      engine.pair_reduce({{{c.measure}, rows, rows, true}, swaps});
      append(all, engine, gains);
      append(all, engine, leaving);
    }
    return all;
  });
}

COVEY_ON_FAST_BACKENDS(PairReduceTest);

TEST(ExpOfMinus, FollowsTheLibrary) {
  EXPECT_EQ(exp_of_minus(0), 1);
  EXPECT_EQ(exp_of_minus(HUGE_VAL), 0);
  for (int i = 0; i < 2000; ++i)
    EXPECT_NEAR(exp_of_minus(i * 0.0997) / std::exp(i * -0.0997), 1, 1e-13);
}

}  // namespace
}  // namespace covey::testing
