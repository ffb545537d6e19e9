// Each move of a search against its published formula, on numbers small enough to follow by hand.
#include <map>
#include <set>

#include "host/methods/search.hpp"
#include "kernels/steps/evolution_steps.hpp"
#include "kernels/steps/frog_steps.hpp"
#include "kernels/steps/particle_steps.hpp"
#include "kernels/steps/search_steps.hpp"
#include "tests/support/fits.hpp"

namespace covey::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

constexpr std::uint64_t seed = 5;

class SearchSteps : public OnBackend {
 protected:
  /// Members of one centre in the box [0, 100]^d. A trial costs its first coordinate.
  const Population& start(const Doubles& members, std::int64_t d, std::int64_t generations = 100) {
    bench_.emplace(GetParam(), rows_);
    Landscape landscape{.low = Doubles(d, 0), .high = Doubles(d, 100)};
    landscape.score = [this, d](const Population& population) {
      const Doubles trials = read(population.trials);
      Doubles costs;
      for (std::size_t i = 0; i < trials.size(); i += d) costs.push_back(trials[i]);
      write(population.trial_costs, costs);
    };
    search_.emplace(engine(), engine().upload(members), Shape{std::ssize(members) / d, 1, d},
                    landscape, SearchOptions{.limits = {generations, no_limit, 0}, .seed = seed});
    return search_->population();
  }

  Engine& engine() { return bench_->engine; }
  Doubles read(const Centers& centers) {
    return to_vector(engine().download(centers.values, centers.shape.values()));
  }
  void write(double* target, const Doubles& values) {
    engine().upload(target, values.data(), std::ssize(values));
  }
  SearchState state() { return engine().download(search_->population().state, 1)[0]; }

  /// The numbers that a trial's only centre gets in a round.
  static Uniforms draws(std::int64_t trial, std::int64_t round = 1) {
    return {{seed, Purpose::search}, trial, round, 0};
  }

  Matrix rows_ = column({77});
  std::optional<Bench> bench_;
  std::optional<SearchRun> search_;
};

TEST_P(SearchSteps, AParticleIsPulledToItsOwnBestAndToTheLeader) {
  const Population& swarm = start({10, 40}, 1);
  write(swarm.trials.values, {12, 50});
  const auto velocities = engine().upload(Doubles{1, -2});
  const Centers speeds{velocities.data(), swarm.members.shape};
  engine().for_each({steps::MoveParticle{swarm, speeds, {0.5, 0.1}, 1, 0.25, 1}});
  Uniforms first = draws(0);
  Uniforms second = draws(1);
  Doubles want{0.5 * 1 + first.next() * (10 - 12), 0.5 * -2 + second.next() * (40 - 50)};
  want[0] += 0.25 * first.next() * (10 - 12);
  want[1] += 0.25 * second.next() * (10 - 50);
  EXPECT_THAT(read(speeds), Pointwise(DoubleNear(1e-12), want));
  EXPECT_THAT(read(swarm.trials), Pointwise(DoubleNear(1e-12), {12 + want[0], 50 + want[1]}));
}

TEST_P(SearchSteps, WithoutPullsASpeedShrinksIsLimitedAndStopsAtTheWall) {
  const Population& swarm = start({10, 40, 95}, 1, /*generations=*/2);
  const auto velocities = engine().upload(Doubles{8, -90, 16});
  const Centers speeds{velocities.data(), swarm.members.shape};
  const steps::MoveParticle move{swarm, speeds, {0.5, 0.25}, 0, 0, 0.2};
  engine().for_each({steps::OpenRound{swarm, 1}, move});
  EXPECT_THAT(read(speeds), ElementsAre(4, -20, 0));
  EXPECT_THAT(read(swarm.trials), ElementsAre(14, 20, 100));
  search_->judge();
  EXPECT_THAT(read(swarm.members), ElementsAre(10, 20, 95));
  engine().for_each({steps::CloseGeneration{swarm}, steps::OpenRound{swarm, 1}, move});
  EXPECT_THAT(read(speeds), ElementsAre(1, -5, 0));  // the last generation has the last inertia
}

TEST_P(SearchSteps, AMutantIsABasePlusAScaledDifferenceOfOthers) {
  const Doubles members{50, 41, 44, 52};
  const Population& population = start(members, 1);
  for (const bool from_leader : {false, true}) {
    engine().for_each({steps::MakeTrial{population, from_leader, {0.5, 0.5}, {1, 1}}});
    const Doubles trials = read(population.trials);
    for (std::int64_t i = 0; i < 4; ++i) {
      Doubles others = members;
      others.erase(others.begin() + i);
      std::ranges::sort(others);
      Doubles possible;
      do {
        possible.push_back((from_leader ? 41 : others[0]) + 0.5 * (others[1] - others[2]));
      } while (std::ranges::next_permutation(others).found);
      EXPECT_THAT(possible, ::testing::Contains(trials[i]));
    }
  }
}

TEST(Donors, AreAllDifferentAndEquallyLikely) {
  SearchState state{};
  const Population population{.members = {nullptr, {5, 1, 3}}, .state = &state};
  std::map<std::tuple<int, int, int>, int> counts;
  for (; state.round < 4800; ++state.round) {
    const Donors donors = choose_donors(population, 2);
    ASSERT_EQ((std::set<std::int64_t>{2, donors.base, donors.plus, donors.minus}).size(), 4);
    ++counts[{donors.base, donors.plus, donors.minus}];
  }
  EXPECT_EQ(counts.size(), 4 * 3 * 2);
  for (const auto& [donors, count] : counts) EXPECT_NEAR(count, 200, 60);
}

TEST_P(SearchSteps, WithNoCrossoverOneCoordinateChanges) {
  const Doubles members{50, 51, 53, 41, 47, 30, 44, 62, 71, 52, 36, 45};
  const Population& population = start(members, 3);
  engine().for_each({steps::MakeTrial{population, false, {0.5, 0.5}, {0, 0}}});
  const Doubles trials = read(population.trials);
  for (std::size_t i = 0; i < trials.size(); i += 3) {
    EXPECT_EQ((trials[i] != members[i]) + (trials[i + 1] != members[i + 1]) +
                  (trials[i + 2] != members[i + 2]),
              1);
  }
}

TEST_P(SearchSteps, TheScaleFactorRisesAsCostsDrawTogether) {
  const auto scale_at = [&](const Doubles& costs) {
    const Population& population = search_->population();
    write(population.costs, costs);
    SearchState changed = state();
    changed.scored = true;
    engine().upload(population.state, &changed, 1);
    const auto second_coordinate = [&](Ramp scale) {
      engine().for_each({steps::MakeTrial{population, true, scale, {1, 1}}});
      return read(population.trials)[1] - 50;
    };
    engine().for_each({steps::CloseGeneration{population}});
    return second_coordinate({0.4, 0.9}) / second_coordinate({1, 1});
  };
  start({10, 50, 30, 51, 10, 53, 30, 57}, 2);
  EXPECT_DOUBLE_EQ(state().first_spread, 0.5);
  EXPECT_NEAR(scale_at({10, 30, 10, 30}), 0.4, 1e-12);
  EXPECT_NEAR(scale_at({15, 25, 15, 25}), 0.65, 1e-12);
  EXPECT_NEAR(scale_at({20, 20, 20, 20}), 0.9, 1e-12);
}

TEST_P(SearchSteps, FrogsAreDealtInTurnAndTheWorstLeaps) {
  start({60, 10, 30, 90, 20, 50}, 1);
  search_->set_trials(2);
  const Population& frogs = search_->population();
  const auto ranked = engine().allocate<std::int64_t>(6);
  const auto guides = engine().allocate<std::int64_t>(2);
  const Pond pond{frogs, ranked.data(), guides.data()};
  engine().for_each({steps::RankFrogs{pond}, steps::OpenRound{frogs, 3}, steps::PickFrogs{pond}});
  // The memeplexes are {10, 30, 60} and {20, 50, 90}.
  EXPECT_THAT(engine().on_host(ranked), ElementsAre(1, 4, 2, 5, 0, 3));
  EXPECT_THAT(engine().on_host(guides), ElementsAre(1, 4));
  EXPECT_THAT(engine().download(frogs.rivals, 2), ElementsAre(0, 3));

  const auto last_steps = engine().upload(Doubles{8, 0, 0, -4, 0, 0});
  const Centers memory{last_steps.data(), frogs.members.shape};
  const auto leap = [&](LeapKind kind, const Centers& remembered, double step_max = 1) {
    engine().for_each({steps::Leap{pond, kind, step_max, remembered, {0.5, 0}, engine().rows()}});
    return read(frogs.trials);
  };
  const auto near = [](const Doubles& want) { return Pointwise(DoubleNear(1e-12), want); };
  const double r = draws(0).next();
  const double s = draws(1).next();
  EXPECT_THAT(leap(LeapKind::to_guide, {}), near({60 + r * -50, 90 + s * -70}));
  EXPECT_THAT(leap(LeapKind::to_guide, {}, 1e-4), near({59.99, 89.99}));
  EXPECT_THAT(leap(LeapKind::to_guide, memory), near({60 + 4 + r * -50, 90 - 2 + s * -70}));
  EXPECT_THAT(read(memory), near({4 + r * -50, 0, 0, -2 + s * -70, 0, 0}));
  EXPECT_THAT(leap(LeapKind::to_leader, memory), near({60 + r * -50, 90 + s * -80}));

  // A leap that helps is kept, and only the other memeplex goes on to a random row.
  write(frogs.trials.values, {65, 5});
  search_->judge();
  EXPECT_THAT(leap(LeapKind::anywhere, {}), ElementsAre(77, 5));
  search_->judge(/*regardless=*/true);
  EXPECT_THAT(read(frogs.members), ElementsAre(77, 10, 30, 5, 20, 50));
  EXPECT_EQ(state().leader, 3);
  EXPECT_EQ(state().evaluations, 6 + 2 + 1);
}

COVEY_ON_EVERY_DEVICE(SearchSteps);

}  // namespace
}  // namespace covey::testing
