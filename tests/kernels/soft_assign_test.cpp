// SoftAssign on every fast back end against the reference, and against hand values.
#include <gmock/gmock.h>

#include <cmath>

#include "host/engine/arithmetic.hpp"
#include "tests/support/cases.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;
using Doubles = std::vector<double>;

constexpr double untouched = -7;

struct Request {
  SoftRule rule;
  bool with_sums = true;
  bool with_penalties = false;
  bool exact = false;
};

struct Answer {
  Doubles costs;
  Doubles words;
  Arithmetic arithmetic;
};

/// The second set, if there is one, is idle.
Answer soft_assign_on(Engine& engine, const Shape& shape, const Doubles& centers,
                      const Request& request) {
  engine.reserve({.shape = shape, .soft_shape = shape, .soft_sums = request.with_sums});
  SoftSums sums{.d = shape.d};
  const auto values = engine.upload(centers);
  const auto costs = engine.upload(Doubles(shape.sets, untouched));
  const auto words = engine.upload(Doubles(shape.centers() * sums.record_words(), untouched));
  if (request.with_sums) sums.words = words.data();
  std::vector<std::uint8_t> flags(shape.sets);
  if (shape.sets > 1) flags[1] = 1;
  const auto idle = engine.upload(flags);
  Doubles factors;
  for (std::int64_t c = 0; c < shape.centers(); ++c) factors.push_back(1 + c % 7 * 0.75);
  const auto penalties = engine.upload(factors);
  const Arithmetic arithmetic =
      request.exact ? Arithmetic{} : fast_arithmetic(engine, request.rule, shape.k);
  engine.soft_assign({.centers = {values.data(), shape},
                      .rule = request.rule,
                      .arithmetic = arithmetic,
                      .penalties = request.with_penalties ? penalties.data() : nullptr,
                      .idle = idle.data(),
                      .costs = costs.data(),
                      .sums = sums});
  return {to_vector(engine.on_host(costs)), to_vector(engine.on_host(words)), arithmetic};
}

Request request_for(std::size_t turn) {
  constexpr SoftKind fuzzy = SoftKind::fuzzy;
  const std::array<Request, 11> requests{{
      {.rule = {SoftKind::squared}},
      {.rule = {fuzzy, 2, 2, 2}},
      {.rule = {SoftKind::distance}, .with_sums = false},
      {.rule = {fuzzy, 1.3, 1.3, 1.3}, .with_penalties = true},
      {.rule = {SoftKind::squared}, .with_sums = false},
      {.rule = {fuzzy, 2.5, 1.5, 0.75}},
      {.rule = {SoftKind::distance}},
      {.rule = {fuzzy, 1.02, 1.02, 1.02}},
      {.rule = {fuzzy, 2, 2, 2}, .with_sums = false},
      {.rule = {fuzzy, 1.5, 1.5, 1.5}, .exact = true},
      {.rule = {fuzzy, 6, 6, 6}, .with_sums = false},
  }};
  return requests.at(turn % requests.size());
}

class SoftAssigns : public OnBackend {};

TEST_P(SoftAssigns, AgreeWithTheReference) {
  std::size_t turn = 0;
  for (const Case& c : cases()) {
    Session tested{GetParam(), c};
    Session reference{"reference", c};
    const Doubles centers = random_rows(tested.rows, c.shape.centers(), c.sample.seed);
    const double largest = reference.engine.magnitudes().largest;
    for (int repeat = 0; repeat < 2; ++repeat) {
      Request request = request_for(turn++);
      // Which side of a near tie a row falls on is rounding's to decide.
      const bool ties = c.sample.kind == Kind::near_ties || c.sample.kind == Kind::offset;
      if (ties && request.rule.kind != SoftKind::fuzzy) request.with_sums = false;
      SCOPED_TRACE(c.sample.describe() + ", request " + std::to_string((turn - 1) % 11));
      const Answer got = soft_assign_on(tested.engine, c.shape, centers, request);
      const Answer want = soft_assign_on(reference.engine, c.shape, centers, request);
      const double steepness = request.rule.kind == SoftKind::fuzzy ? 1 / (request.rule.m - 1) : 0;
      const double tolerance =
          (got.arithmetic.dtype == DType::float32 ? 4e-6 : 1e-12) * (1 + steepness);
      for (std::int64_t set = 0; set < c.shape.sets; ++set) {
        ASSERT_NEAR(got.costs[set], want.costs[set], tolerance * std::abs(want.costs[set]));
      }
      const std::int64_t length = SoftSums::values + c.shape.d;
      for (std::int64_t i = 0; i < std::ssize(want.words); ++i) {
        const std::int64_t word = i % length;
        const double* record = &want.words[i - word];
        const double size = word == SoftSums::cost     ? want.costs[i / length / c.shape.k]
                            : word >= SoftSums::values ? record[SoftSums::pull] * largest
                                                       : record[word];
        ASSERT_NEAR(got.words[i], want.words[i], tolerance * std::abs(size))
            << "cluster " << i / length << ", word " << word;
      }
    }
  }
}

TEST_P(SoftAssigns, GiveTheSameBitsOnAnyNumberOfThreads) {
  const Shape shape{3, 10, 16};
  const Matrix rows = Sample{.n = GetParam() == "cuda" ? 3'000 : 40'000, .d = shape.d}.rows();
  const Doubles centers = random_rows(rows, shape.centers(), 1);
  for (const SoftKind kind : {SoftKind::distance, SoftKind::fuzzy}) {
    const auto on = [&](int threads) {
      Bench bench{GetParam(), rows, {}, {.threads = threads}};
      return soft_assign_on(bench.engine, shape, centers, {.rule = {kind}});
    };
    const Answer want = on(1);
    for (const int threads : {2, 7}) {
      const Answer got = on(threads);
      EXPECT_EQ(got.costs, want.costs);
      EXPECT_EQ(got.words, want.words);
    }
  }
}

COVEY_ON_FAST_BACKENDS(SoftAssigns);

class SoftRules : public OnBackend {
 protected:
  static Answer answer(const Doubles& rows, const Doubles& centers, const SoftRule& rule,
                       DType dtype = DType::float64) {
    const Matrix matrix = column(rows, dtype);
    Bench bench{GetParam(), matrix};
    return soft_assign_on(bench.engine, {1, std::ssize(centers), 1},
                          values_of(column(centers, dtype)), {.rule = rule});
  }
};

// Records are pull, share, cost, resting and the one value.
TEST_P(SoftRules, MatchWorkedExamples) {
  EXPECT_THAT(answer({0, 2, 5, 9}, {2, 10}, {SoftKind::squared}).words,
              Pointwise(DoubleNear(1e-14), Doubles{3, 3, 13, 0, 7, 1, 1, 1, 0, 9}));
  EXPECT_THAT(
      answer({0, 2, 5, 9}, {2, 10}, {SoftKind::distance}).words,
      Pointwise(DoubleNear(1e-14), Doubles{1. / 2 + 1. / 3, 3, 5, 1, 5. / 3, 1, 1, 1, 0, 9}));
  // Squared distances of 1 and 4 give memberships of 0.8 and 0.2.
  EXPECT_THAT(
      answer({3}, {2, 5}, {SoftKind::fuzzy}).words,
      Pointwise(DoubleNear(1e-14), Doubles{0.64, 0.8, 0.64, 0, 1.92, 0.04, 0.2, 0.16, 0, 0.12}));
}

TEST_P(SoftRules, ARowOnCoincidentCentresIsSharedBetweenThemAlone) {
  const Doubles words = answer({3}, {3, 4, 3}, {SoftKind::fuzzy, 7, 7, 7}).words;
  EXPECT_EQ((Doubles{words[1], words[6], words[11]}), (Doubles{0.5, 0, 0.5}));
}

TEST_P(SoftRules, AFuzzinessNearOneDoesNotOverflow) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    for (const double unit : {0.01, 100.0}) {
      const Doubles words =
          answer({unit}, {2 * unit, -0.01 * unit}, {SoftKind::fuzzy, 1.01, 1.01, 1.01}, dtype)
              .words;
      EXPECT_NEAR(words[1], 0.87975, 1e-5);
      EXPECT_NEAR(words[6], 0.12025, 1e-5);
    }
  }
}

COVEY_ON_EVERY_DEVICE(SoftRules);

}  // namespace
}  // namespace covey::testing
